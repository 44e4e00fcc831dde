# Code generated from the table in internal/sdk/verbs. DO NOT EDIT.
class_name DunlinVerbs
extends DunlinCore
## The verbs that a [DunlinClient] has just as every other language's client does.
##
## [code]of[/code] is a generated class such as [code]NetShip[/code], or the name that the game gives its type.

@warning_ignore_start("shadowed_variable")


func _verb_declare(declarations: PackedByteArray) -> int:
	var w := _begin()
	w.bytes(declarations, "declarations")
	var r := _request(0, w)
	if r == null:
		return 0
	return r.word()


## Sets how long a correction takes to slide in, and the distance past which it snaps.
func set_smoothing(span: float, snap: float) -> Error:
	var w := _begin()
	w.real(span, "span")
	w.real(snap, "snap")
	var r := _run(16, w)
	if r == null:
		return FAILED
	return OK


## Returns how the session is going.
func stats() -> DunlinStats:
	var w := _begin()
	var r := _read(17, w)
	if r == null:
		return DunlinStats.new()
	return DunlinStats._read(r)


func _verb_on_warning(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(18, w, f, func(r: DunlinWordReader) -> void: f.call(r.string()))


func _verb_unsubscribe(listener: int) -> void:
	var w := _begin()
	w.word(listener)
	_request(19, w)


func _verb_get(type: DunlinType, id: int, version: int = DunlinVersion.DRAWN) -> Dictionary[int, DunlinValue]:
	var w := _begin()
	w.word(version)
	w.word(type.index)
	w.word(id)
	var r := _read(20, w)
	if r == null:
		return {}
	return r.entities(type)


## Lists the entities of a type.
func all(of: Variant, version: int = DunlinVersion.DRAWN) -> Dictionary[int, DunlinValue]:
	var type := _entity_type(of)
	if type == null:
		return {}
	var w := _begin()
	w.word(version)
	w.word(type.index)
	var r := _read(21, w)
	if r == null:
		return {}
	return r.entities(type)


func _verb_near(type: DunlinType, point: Vector3, radius: float, version: int = DunlinVersion.DRAWN) -> Dictionary[int, DunlinValue]:
	var w := _begin()
	w.word(version)
	w.word(type.index)
	w.vector3(point, "point")
	w.real(radius, "radius")
	var r := _read(22, w)
	if r == null:
		return {}
	return r.entities(type)


## Lists those that this client owns.
func owned(of: Variant, version: int = DunlinVersion.DRAWN) -> Dictionary[int, DunlinValue]:
	var type := _entity_type(of)
	if type == null:
		return {}
	var w := _begin()
	w.word(version)
	w.word(type.index)
	var r := _read(23, w)
	if r == null:
		return {}
	return r.entities(type)


## Returns an entity's parent, or 0.
func parent(id: int, version: int = DunlinVersion.DRAWN) -> int:
	var w := _begin()
	w.word(version)
	w.word(id)
	var r := _read(24, w)
	if r == null:
		return 0
	return r.word()


## Returns an entity's pose, measured from its parent.
func local_pose(id: int, version: int = DunlinVersion.DRAWN) -> Variant:
	var w := _begin()
	w.word(version)
	w.word(id)
	var r := _read(25, w)
	if r == null:
		return null
	return r.pose()


## Returns an entity's pose in the world.
func world_pose(id: int, version: int = DunlinVersion.DRAWN) -> Variant:
	var w := _begin()
	w.word(version)
	w.word(id)
	var r := _read(26, w)
	if r == null:
		return null
	return r.pose()


func _verb_type_of(id: int) -> int:
	var w := _begin()
	w.word(id)
	var r := _read(27, w)
	if r == null:
		return -1
	return r.word()


## Returns what this client is to an entity.
func role(id: int) -> DunlinRole:
	var w := _begin()
	w.word(id)
	var r := _read(28, w)
	if r == null:
		return DunlinRole.new()
	return DunlinRole._read(r)


## Reports whether this client owns an entity.
func is_owner(id: int) -> bool:
	var w := _begin()
	w.word(id)
	var r := _read(29, w)
	if r == null:
		return false
	return r.boolean()


## Reports whether this client controls an entity.
func has_control(id: int) -> bool:
	var w := _begin()
	w.word(id)
	var r := _read(30, w)
	if r == null:
		return false
	return r.boolean()


## Returns the player who owns an entity, if it is here.
func owner(id: int) -> int:
	var w := _begin()
	w.word(id)
	var r := _read(31, w)
	if r == null:
		return -1
	return r.word()


## Returns the player who controls an entity, if any does.
func controller(id: int) -> int:
	var w := _begin()
	w.word(id)
	var r := _read(32, w)
	if r == null:
		return -1
	return r.word()


## Reports whether an entity is frozen.
func is_frozen(id: int) -> bool:
	var w := _begin()
	w.word(id)
	var r := _read(33, w)
	if r == null:
		return false
	return r.boolean()


## Reports whether an entity is disabled.
func is_disabled(id: int) -> bool:
	var w := _begin()
	w.word(id)
	var r := _read(34, w)
	if r == null:
		return false
	return r.boolean()


## Reports whether two entities both have groups, and share none.
func apart(a: int, b: int) -> bool:
	var w := _begin()
	w.word(a)
	w.word(b)
	var r := _read(35, w)
	if r == null:
		return false
	return r.boolean()


## Returns whether an entity is on the network. During a notice about one that has gone, it says why.
func status(id: int) -> int:
	var w := _begin()
	w.word(id)
	var r := _read(36, w)
	if r == null:
		return DunlinStatus.DESTROYED
	return r.word()


## Returns the tick being simulated.
func tick() -> int:
	var w := _begin()
	var r := _read(37, w)
	if r == null:
		return 0
	return r.word()


## Returns the tick, with its fraction, at which proxies are drawn.
func draw_time() -> float:
	var w := _begin()
	var r := _read(38, w)
	if r == null:
		return 0.0
	return r.real()


## Returns the tick, with its fraction, at which predicted pawns are drawn.
func predict_time() -> float:
	var w := _begin()
	var r := _read(39, w)
	if r == null:
		return 0.0
	return r.real()


## Returns the player that this client is.
func player() -> int:
	var w := _begin()
	var r := _read(40, w)
	if r == null:
		return 0
	return r.word()


func _verb_player_entity(player: int) -> int:
	var w := _begin()
	w.word(player)
	var r := _read(41, w)
	if r == null:
		return 0
	return r.word()


func _verb_profile_of(type: DunlinType, player: int) -> int:
	var w := _begin()
	w.word(type.index)
	w.word(player)
	var r := _run(42, w)
	if r == null:
		return 0
	return r.word()


## Returns the name of the room's scene, which is empty if it has none.
func scene() -> String:
	var w := _begin()
	var r := _read(43, w)
	if r == null:
		return ""
	return r.string()


## Returns the scene ID that an entity was spawned with, which is empty if it has none.
func scene_id(id: int) -> String:
	var w := _begin()
	w.word(id)
	var r := _read(44, w)
	if r == null:
		return ""
	return r.string()


## Returns the entity with a scene ID, or 0.
func scene_entity(scene_id: String) -> int:
	var w := _begin()
	w.string(scene_id, "scene_id")
	var r := _read(45, w)
	if r == null:
		return 0
	return r.word()


func _verb_set_input(type: DunlinType, id: int, input: Variant) -> Error:
	var w := _begin()
	w.word(type.index)
	w.word(id)
	type.input.write.call(w, input)
	var r := _run(46, w)
	if r == null:
		return FAILED
	return OK


func _verb_send(type: DunlinType, called: bool, id: int, target: int, player: int, group: String, team: int, event: Variant) -> Error:
	var w := _begin()
	w.word(type.index)
	w.word(int(called))
	w.word(id)
	w.word(target)
	w.word(player)
	w.string(group, "group")
	w.word(team)
	type.write.call(w, event)
	var r := _run(47, w)
	if r == null:
		return FAILED
	return OK


func _verb_spawn(type: DunlinType, parent: int, state: Variant) -> int:
	var w := _begin()
	w.word(type.index)
	w.word(parent)
	type.write.call(w, state)
	var r := _run(48, w)
	if r == null:
		return 0
	return r.word()


func _verb_borrow(type: DunlinType, id: int) -> Variant:
	var w := _begin()
	w.word(type.index)
	w.word(id)
	var r := _run(49, w)
	if r == null:
		return null
	return type.read.call(r)


func _verb_edit(type: DunlinType, id: int, state: Variant) -> Error:
	var w := _begin()
	w.word(type.index)
	w.word(id)
	type.write.call(w, state)
	var r := _run(50, w)
	if r == null:
		return FAILED
	return OK


## Asks the server to end an entity that this client owns.
func destroy(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(51, w)
	if r == null:
		return FAILED
	return OK


## Marks this tick's change of an entity's pose as a jump.
func teleport(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(52, w)
	if r == null:
		return FAILED
	return OK


## Makes an entity the child of another, or of none.
func set_parent(id: int, parent: int) -> Error:
	var w := _begin()
	w.word(id)
	w.word(parent)
	var r := _run(53, w)
	if r == null:
		return FAILED
	return OK


## Stops all work on an entity, once its state has been sent.
func freeze(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(54, w)
	if r == null:
		return FAILED
	return OK


## Undoes freeze.
func thaw(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(55, w)
	if r == null:
		return FAILED
	return OK


## Stops an entity's Move and simulation.
func disable(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(56, w)
	if r == null:
		return FAILED
	return OK


## Undoes disable.
func enable(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(57, w)
	if r == null:
		return FAILED
	return OK


## Asks for a transferable entity.
func request_ownership(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(58, w)
	if r == null:
		return FAILED
	return OK


## Makes a player an entity's controller.
func assign_control(id: int, player: int) -> Error:
	var w := _begin()
	w.word(id)
	w.word(player)
	var r := _run(59, w)
	if r == null:
		return FAILED
	return OK


## Takes control of an entity from whoever has it.
func revoke_control(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(60, w)
	if r == null:
		return FAILED
	return OK


## Makes this client the controller of an entity that it owns.
func take_control(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(61, w)
	if r == null:
		return FAILED
	return OK


## Undoes take_control.
func release_control(id: int) -> Error:
	var w := _begin()
	w.word(id)
	var r := _run(62, w)
	if r == null:
		return FAILED
	return OK


func _verb_invoke(type: DunlinType, name: String, argument: Variant) -> Variant:
	var w := _begin()
	w.string(name, "name")
	type.write.call(w, argument)
	var r := _run(63, w)
	if r == null:
		return null
	return type.answer.read.call(r)


## Hears events of a type.
## It calls [code]f(event, origin)[/code].
func on(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _event_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(64, w, f, func(r: DunlinWordReader) -> void: f.call(type.read.call(r), DunlinOrigin._read(r)))


## Hears of each entity that appears, and at once of those that are there.
## It calls [code]f(id, state)[/code].
func on_spawn(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(65, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), type.read.call(r)))


## Hears of each entity that goes, with its last state.
## It calls [code]f(id, state)[/code].
func on_destroy(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(66, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), type.read.call(r)))


## Is on_destroy without the state, for dropping what is kept for an entity.
## It calls [code]f(id)[/code].
func on_gone(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(67, w, f, func(r: DunlinWordReader) -> void: f.call(r.word()))


## Hears when drawing reaches a change of an entity.
## It calls [code]f(id, old, now)[/code].
func on_change(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(68, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), type.read.call(r), type.read.call(r)))


## Hears when this client's role towards an entity changes, and at once where it has one.
## It calls [code]f(id, old, now)[/code].
func on_role(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(69, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), DunlinRole._read(r), DunlinRole._read(r)))


## Hears when an entity joins the network or leaves it, and at once of those on it.
## It calls [code]f(id, attached)[/code].
func on_attach(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(70, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), r.boolean()))


## Hears when an entity is frozen or thawed.
## It calls [code]f(id, frozen)[/code].
func on_freeze(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	var w := _begin_listening()
	w.word(type.index)
	return _listen(71, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), r.boolean()))


func _verb_on_scene(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(72, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), r.string()))


func _verb_scene_ready(load_id: int) -> Error:
	var w := _begin()
	w.word(load_id)
	var r := _run(73, w)
	if r == null:
		return FAILED
	return OK


## Hears of each entity of this scene that is destroyed.
## It calls [code]f(scene_id)[/code].
func on_scene_destroy(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(74, w, f, func(r: DunlinWordReader) -> void: f.call(r.string()))


func _verb_on_correction(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(75, w, f, func(r: DunlinWordReader) -> void: f.call(DunlinCorrection._read(r)))


func _verb_on_refusal(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(76, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), r.string()))


func _verb_on_transfer(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(77, w, f, func(r: DunlinWordReader) -> void: f.call(r.string()))


func _verb_on_restore(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(78, w, f, func(_r: DunlinWordReader) -> void: f.call())


func _verb_on_outcome(type: DunlinType, f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	w.word(type.index)
	return _listen(79, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), r.string(), r.string(), type.answer.read.call(r)))


func _verb_ask(type: DunlinType, question: int, event: Variant) -> Error:
	var w := _begin()
	w.word(type.index)
	w.word(question)
	type.write.call(w, event)
	var r := _run(80, w)
	if r == null:
		return FAILED
	return OK


func _verb_on_question(type: DunlinType, f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	w.word(type.index)
	return _listen(81, w, f, func(r: DunlinWordReader) -> void: f.call(r.word(), type.read.call(r), DunlinOrigin._read(r)))


func _verb_reply(type: DunlinType, question: int, answer: Variant) -> Error:
	var w := _begin()
	w.word(question)
	type.answer.write.call(w, answer)
	var r := _run(82, w)
	if r == null:
		return FAILED
	return OK


func _verb_refuse(question: int, unknown: bool, why: String) -> Error:
	var w := _begin()
	w.word(question)
	w.word(int(unknown))
	w.string(why, "why")
	var r := _run(83, w)
	if r == null:
		return FAILED
	return OK


## Has this client hear an event after some play, and returns the timer.
func after(of: Variant, delay: float, event: Variant = null) -> int:
	var type := _event_type(of)
	if type == null:
		return 0
	var w := _begin()
	w.word(type.index)
	w.real(delay, "delay")
	type.write.call(w, event)
	var r := _run(84, w)
	if r == null:
		return 0
	return r.word()


## Stops a timer.
func cancel(timer: int) -> void:
	var w := _begin()
	w.word(timer)
	_read(85, w)


func _verb_on_tick(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(86, w, f, func(r: DunlinWordReader) -> void: f.call(DunlinStep._read(r)))


func _verb_on_simulate(type: DunlinType, f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	w.word(type.index)
	return _listen(87, w, f, func(r: DunlinWordReader) -> void: f.call(type.read.call(r), DunlinStep._read(r)))


func _verb_set_move(type: DunlinType, f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	w.word(type.index)
	return _listen(88, w, f, func(r: DunlinWordReader) -> void: f.call(type.read.call(r), DunlinStep._read(r), type.input.read.call(r)))


func _verb_set_after_moves(f: Callable) -> DunlinSubscription:
	var w := _begin_listening()
	return _listen(89, w, f, func(r: DunlinWordReader) -> void: f.call(DunlinStep._read(r)))


func _verb_simulated(type: DunlinType) -> Dictionary[int, DunlinValue]:
	var w := _begin()
	w.word(type.index)
	var r := _run(90, w)
	if r == null:
		return {}
	return r.entities(type)


func _verb_put_simulated(type: DunlinType, id: int, state: Variant) -> Error:
	var w := _begin()
	w.word(type.index)
	w.word(id)
	type.write.call(w, state)
	var r := _run(91, w)
	if r == null:
		return FAILED
	return OK


func _verb_wake(id: int) -> bool:
	var w := _begin()
	w.word(id)
	var r := _read(92, w)
	if r == null:
		return false
	return r.boolean()


func _verb_emit_about(type: DunlinType, id: int, event: Variant) -> Error:
	var w := _begin()
	w.word(id)
	w.word(type.index)
	type.write.call(w, event)
	var r := _run(93, w)
	if r == null:
		return FAILED
	return OK


func _verb_give_back(type: DunlinType, state: Variant) -> Error:
	var w := _begin()
	type.write.call(w, state)
	var r := _run(94, w)
	if r == null:
		return FAILED
	return OK


## Sends an event about the entity whose state is lent.
func emit(of: Variant, event: Variant = null) -> Error:
	var type := _event_type(of)
	if type == null:
		return FAILED
	var w := _begin()
	w.word(type.index)
	type.write.call(w, event)
	var r := _run(95, w)
	if r == null:
		return FAILED
	return OK


## Spawns a pawn from the Move that is running.
func launch(of: Variant, state: Variant = null) -> Error:
	var type := _entity_type(of)
	if type == null:
		return FAILED
	var w := _begin()
	w.word(type.index)
	type.write.call(w, state)
	var r := _run(96, w)
	if r == null:
		return FAILED
	return OK


func _verb_random(id: int) -> float:
	var w := _begin()
	w.word(id)
	var r := _run(97, w)
	if r == null:
		return 0.0
	return r.real()
