package verbs

// Fields that many verbs have.
var (
	id        = arg("id", entity)
	ofType    = arg("of", entityType)
	ofEvent   = arg("of", eventType)
	ofVersion = arg("version", version)
	withState = arg("state", state)
	withEvent = arg("event", event)
	question  = arg("question", count)
	withStep  = arg("step", step)
)

func arg(name string, k *kind) field { return field{name: name, kind: k} }

// call is a verb that answers with a result, which is nil for none.
func call(name string, f flags, result *kind, doc string, args ...field) verb {
	return verb{name: name, doc: doc, flags: f, args: args, result: result}
}

// listen is a verb that subscribes to a notice. It may give some at once, to catch up.
func listen(name string, f flags, doc string, args ...field) verb {
	return call(name, f|listens|changes, nil, doc, args...)
}

func (v verb) gives(notice ...field) verb {
	v.notice = notice
	return v
}

// change is a verb that does something to one entity.
func change(name, doc string, more ...field) verb {
	return call(name, fails|changes, nil, doc, append([]field{id}, more...)...)
}

var table = []group{
	{"session", []verb{
		call("declare", fails|early|outer, integer, "Checks the game's generated code against the core, and returns the protocol's version. It comes first.", arg("declarations", data)),
		call("connect", fails|changes|early|outer, nil, "Moves the client to a new connection: its first, or that of an attempt. A stream loses no packet.", arg("url", str), arg("ticket", ticket), arg("stream", boolean)),
		call("joinFailed", early|outer, millis, "Ends a try at the first join, and returns the pause before the next, or 0 to give up. The status is that of an HTTP refusal, or 0.", arg("elapsed", millis), arg("status", integer)),
		listen("onAttempt", early, "Hears when to try to resume. Answer with connect or attemptFailed.").gives(arg("attempt", attempt)),
		call("attemptFailed", outer, nil, "Ends an attempt that got no connection. The reason is a server's refusal, or empty if none answered.", arg("reason", str), arg("message", str), arg("undelivered", boolean)),
		call("receive", 0, nil, "Hands over a packet from the present connection.", arg("payload", data)),
		call("dropped", 0, nil, "Says that the present connection has ended."),
		call("update", fails|changes|outer, contact, "Runs one frame."),
		call("idle", fails|changes|outer, contact, "Runs one frame on empty input, for a program that is not drawing."),
		call("exchange", fails|changes|outer, contact, "Reads and sends packets, and runs no frame."),
		call("part", changes|outer, nil, "Begins to leave. Go on with exchange, and with attempts to resume, until parted, and then call close."),
		call("parted", 0, boolean, "Reports whether the server has answered the goodbye, or it is too late for that."),
		call("close", fails|changes|outer, nil, "Ends the session at once, and fails unless the server has confirmed all that was sent."),
		call("unload", changes|outer, count, "Is close with no goodbye, for a page that may be reloaded. It returns what follow needs."),
		call("follow", outer, nil, "Takes over from a page that was unloaded. It comes straight after the first connect.", arg("sent", count)),
		call("setNetwork", fails|early, nil, "Adds delay and loss to the real network.", arg("rtt", millis), arg("jitter", millis), arg("loss", float)),
		call("setSmoothing", fails, nil, "Sets how long a correction takes to slide in, and the distance past which it snaps.", arg("span", millis), arg("snap", float)),
		call("stats", 0, stats, "Returns how the session is going."),
	}},
	{"runner", []verb{
		listen("onWarning", early, "Hears of problems that no call could fail with.").gives(arg("message", str)),
		call("unsubscribe", early, nil, "Stops a listener's notices.", arg("listener", count)),
	}},
	{"reads", []verb{
		call("get", 0, entities, "Lists the entity, if it is here and of the type.", ofVersion, ofType, id),
		call("all", 0, entities, "Lists the entities of a type.", ofVersion, ofType),
		call("near", 0, entities, "Lists those within a radius of a point in the world.", ofVersion, ofType, arg("point", point), arg("radius", float)),
		call("owned", 0, entities, "Lists those that this client owns.", ofVersion, ofType),
		call("parent", 0, entity, "Returns an entity's parent, or 0.", ofVersion, id),
		call("localPose", 0, pose, "Returns an entity's pose, measured from its parent.", ofVersion, id),
		call("worldPose", 0, pose, "Returns an entity's pose in the world.", ofVersion, id),
		call("typeOf", 0, integer, "Returns the index of an entity's type, or -1 if it is not drawn.", id),
		call("role", 0, role, "Returns what this client is to an entity.", id),
		call("isOwner", 0, boolean, "Reports whether this client owns an entity.", id),
		call("hasControl", 0, boolean, "Reports whether this client controls an entity.", id),
		call("owner", 0, anyPlayer, "Returns the player who owns an entity, if it is here.", id),
		call("controller", 0, anyPlayer, "Returns the player who controls an entity, if any does.", id),
		call("isFrozen", 0, boolean, "Reports whether an entity is frozen.", id),
		call("isDisabled", 0, boolean, "Reports whether an entity is disabled.", id),
		call("apart", 0, boolean, "Reports whether two entities both have groups, and share none.", arg("a", entity), arg("b", entity)),
		call("status", 0, status, "Returns whether an entity is on the network. During a notice about one that has gone, it says why.", id),
		call("tick", 0, count, "Returns the tick being simulated."),
		call("drawTime", 0, float, "Returns the tick, with its fraction, at which proxies are drawn."),
		call("predictTime", 0, float, "Returns the tick, with its fraction, at which predicted pawns are drawn."),
		call("player", 0, player, "Returns the player that this client is."),
		call("playerEntity", 0, entity, "Returns a player's entity, or 0.", arg("player", player)),
		call("profileOf", fails, entity, "Returns a player's profile of a type, or 0.", ofType, arg("player", player)),
		call("scene", 0, str, "Returns the name of the room's scene, which is empty if it has none."),
		call("sceneID", 0, str, "Returns the scene ID that an entity was spawned with, which is empty if it has none.", id),
		call("sceneEntity", 0, entity, "Returns the entity with a scene ID, or 0.", arg("sceneID", str)),
	}},
	{"changes", []verb{
		call("setInput", fails, nil, "Sets the input of a pawn that this client controls.", ofType, id, arg("input", input)),
		call("send", fails|changes, nil, "Sends an event. If called is set, it is about the entity. The target is that of the wire format.",
			ofEvent, arg("called", boolean), id, arg("target", count), arg("player", player), arg("group", str), arg("team", integer), withEvent),
		call("spawn", fails|changes, entity, "Makes an entity that this client owns.", ofType, arg("parent", entity), withState),
		call("borrow", fails, state, "Returns the state of an entity that this client may edit.", ofType, id),
		call("edit", fails|changes, nil, "Sets the state of an entity that this client owns.", ofType, id, withState),
		change("destroy", "Asks the server to end an entity that this client owns."),
		change("teleport", "Marks this tick's change of an entity's pose as a jump."),
		change("setParent", "Makes an entity the child of another, or of none.", arg("parent", entity)),
		change("freeze", "Stops all work on an entity, once its state has been sent."),
		change("thaw", "Undoes freeze."),
		change("disable", "Stops an entity's Move and simulation."),
		change("enable", "Undoes disable."),
		change("requestOwnership", "Asks for a transferable entity."),
		change("assignControl", "Makes a player an entity's controller.", arg("player", player)),
		change("revokeControl", "Takes control of an entity from whoever has it."),
		change("takeControl", "Makes this client the controller of an entity that it owns."),
		change("releaseControl", "Undoes takeControl."),
		call("invoke", fails|changes, result, "Calls a function that the game declares with wasm.Func.", arg("name", str), arg("argument", argument)),
	}},
	{"hooks", []verb{
		listen("on", 0, "Hears events of a type.", ofEvent).gives(withEvent, arg("origin", origin)),
		listen("onSpawn", 0, "Hears of each entity that appears, and at once of those that are there.", ofType).gives(id, withState),
		listen("onDestroy", 0, "Hears of each entity that goes, with its last state.", ofType).gives(id, withState),
		listen("onGone", 0, "Is onDestroy without the state, for dropping what is kept for an entity.", ofType).gives(id),
		listen("onChange", 0, "Hears when drawing reaches a change of an entity.", ofType).gives(id, arg("old", state), arg("now", state)),
		listen("onRole", 0, "Hears when this client's role towards an entity changes, and at once where it has one.", ofType).gives(id, arg("old", role), arg("now", role)),
		listen("onAttach", 0, "Hears when an entity joins the network or leaves it, and at once of those on it.", ofType).gives(id, arg("attached", boolean)),
		listen("onFreeze", 0, "Hears when an entity is frozen or thawed.", ofType).gives(id, arg("frozen", boolean)),
		listen("onScene", 0, "Hears when the room loads a scene, and at once if it has one. Answer with sceneReady.").gives(arg("load", count), arg("name", str)),
		call("sceneReady", fails, nil, "Says that a scene is loaded.", arg("load", count)),
		listen("onSceneDestroy", 0, "Hears of each entity of this scene that is destroyed.").gives(arg("sceneID", str)),
		listen("onCorrection", 0, "Hears of each prediction that proves wrong.").gives(arg("correction", correction)),
		listen("onRefusal", 0, "Hears when the server refuses or amends what this client did.").gives(id, arg("reason", str)),
		listen("onTransfer", 0, "Hears when the player has been moved to a room, before its entities appear.").gives(arg("room", str)),
		listen("onRestore", 0, "Hears when the room has been restored after a crash."),
	}},
	{"questions", []verb{
		listen("onOutcome", 0, "Hears what becomes of each question of a type. The code is empty if it was answered, and else refused or outcome-unknown.", ofEvent).
			gives(question, arg("code", str), arg("message", str), arg("answer", result)),
		call("ask", fails|changes, nil, "Asks the server a question, under a number of the caller's choosing. Call onOutcome first.", ofEvent, question, withEvent),
		listen("onQuestion", fails, "Hears the questions of a type, in place of any earlier listener. Answer each with reply or refuse.", ofEvent).
			gives(question, withEvent, arg("origin", origin)),
		call("reply", fails|changes, nil, "Answers a question.", question, arg("answer", result)),
		call("refuse", fails|changes, nil, "Refuses a question, or says that its outcome is unknown.", question, arg("unknown", boolean), arg("why", str)),
		call("after", fails, count, "Has this client hear an event after some play, and returns the timer.", ofEvent, arg("delay", millis), withEvent),
		call("cancel", 0, nil, "Stops a timer.", arg("timer", count)),
	}},
	{"steps", []verb{
		listen("onTick", 0, "Hears of every tick, before its inputs are read.").gives(withStep),
		listen("onSimulate", 0, "Lends the state of each entity that this client owns, on every tick.", ofType).gives(withState, withStep),
		listen("setMove", fails, "Lends a pawn's state whenever its Move is due. Only a game from a schema file allows it.", ofType).gives(withState, withStep, arg("input", input)),
		listen("setAfterMoves", fails, "Hears of every tick that is run or replayed, after its moves. Only a game from a schema file allows it.").gives(withStep),
		call("simulated", fails, entities, "Lists the entities of a type that this client is simulating in that tick.", ofType),
		call("putSimulated", fails|changes, nil, "Sets the state of one of those.", ofType, id, withState),
		call("wake", changes, boolean, "Thaws an entity that this client owns or predicts, and reports whether it is now one of those.", id),
		call("emitAbout", fails|changes, nil, "Sends an event about one of those.", id, ofEvent, withEvent),
		call("giveBack", fails|changes, nil, "Sets the state that is lent. Without this call it stays as it was.", withState),
		call("emit", fails|changes, nil, "Sends an event about the entity whose state is lent.", ofEvent, withEvent),
		call("launch", fails|changes, nil, "Spawns a pawn from the Move that is running.", ofType, withState),
		call("random", fails, float, "Returns the next of the numbers, from 0 to below 1, that every peer has for an entity and this tick. 0 stands for the lent one.", id),
	}},
}
