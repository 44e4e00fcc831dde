class_name DunlinCallbacks
extends DunlinWorld
## The callbacks and questions of a [DunlinClient], besides those of [DunlinVerbs].
##
## Callbacks run inside [method DunlinClient.update], one at a time. They may be set up before the join. An error in
## one stops no other.

## The most firings of a trigger that one change of state runs.
const _MAX_FIRINGS = 1024

var _questions: Dictionary[int, DunlinResult] = {}
var _last_question := 0
var _outcomes_heard: Array[DunlinType] = []


## Works as [method DunlinVerbs.on_change] does, for one field, such as [code]"score"[/code] or [code]"pos:x"[/code].
## It calls [code]f(id, old, now)[/code]. Arrays, dictionaries and structs are compared by content.
func on_field(of: Variant, field: String, f: Callable) -> DunlinSubscription:
	if not _has_field(of, field, []):
		return DunlinSubscription.new()
	var path := NodePath(field)
	var compare := func(id: int, before: DunlinValue, later: DunlinValue) -> void:
		var old: Variant = before.get_indexed(path)
		var now: Variant = later.get_indexed(path)
		if not DunlinChanges.same(old, now):
			f.call(id, old, now)
	return _on_behalf_of(f, on_change(of, compare))


## Calls [code]f(id)[/code] each time that a field which is a trigger is fired.
func on_trigger(of: Variant, field: String, f: Callable) -> DunlinSubscription:
	if not _has_field(of, field, [TYPE_INT]):
		return DunlinSubscription.new()
	var fire := func(id: int, old: int, now: int) -> void:
		var firings := (now - old) & 0xffffffff
		for _i: int in mini(firings, _MAX_FIRINGS) if firings < 0x80000000 else 0: # a count that went back fires nothing
			f.call(id)
	return _on_behalf_of(f, on_field(of, field, fire))


## Calls [code]f(id, key, old, now)[/code] for each entry that is added to, changed in or removed from a field that is a
## map, in the order of their keys. Old is null for one that was added, and now for one that was removed. An entity's
## entries are also added when it appears, or at once if it is there, and removed when it goes.
func on_entry(of: Variant, field: String, f: Callable) -> DunlinSubscription:
	return _on_contents(of, field, TYPE_DICTIONARY, f)


## Works as [method on_entry] does, for an array: it calls [code]f(id, index, old, now)[/code]. A list that makes each
## insertion, change and removal at its index stays equal to the array.
func on_item(of: Variant, field: String, f: Callable) -> DunlinSubscription:
	return _on_contents(of, field, TYPE_ARRAY, f)


## Calls [code]f(state, step)[/code] on every tick to change each entity of a type that this client owns, unless it is
## frozen or disabled.
func on_simulate(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _entity_type(of)
	if type == null:
		return DunlinSubscription.new()
	return _on_behalf_of(f, _verb_on_simulate(type, _simulate.bind(type, f)))


## Gives a pawn of a schema file its Move, [code]f(state, step, input)[/code]. Every client must give the same one, and
## it must give the same result from the same state and input.
func set_move(of: Variant, f: Callable) -> Error:
	var type := _entity_type(of)
	return OK if type and _on_behalf_of(f, _verb_set_move(type, _move.bind(type, f))).active else FAILED


## Gives a schema file's game its AfterMoves, [code]f(step, simulation)[/code], which runs after the moves of every tick
## that this client runs or replays. Contacts belong there. See [DunlinSimulation].
func set_after_moves(f: Callable) -> Error:
	return OK if _on_behalf_of(f, _verb_set_after_moves(_after_moves.bind(f))).active else FAILED


## Calls [code]f(name)[/code] when the room loads a scene, and at once if it has one. The scene's entities are sent once
## every such function has returned, so it may [code]await[/code]. If the load fails, return a [DunlinError]: that is logged,
## and the client is not ready until another scene has loaded. [DunlinScenes] does this for you.
func on_scene(f: Callable) -> DunlinSubscription:
	return _verb_on_scene(_load_scene.bind(f))


## Asks the server a question. [code]await[/code] gives a [DunlinResult], once the state that the answer caused is here.
## Its error is "refused", or "outcome-unknown" if no answer will come. Any other means that the question was not sent.
func ask(of: Variant, question: Variant = null) -> Signal:
	var type := _question_type(of)
	if type == null:
		return DunlinResult._soon(last_error)
	if not _outcomes_heard.has(type):
		_outcomes_heard.append(type)
		_verb_on_outcome(type, _settle)
	_last_question += 1
	var number := _last_question
	if _verb_ask(type, number, question) != OK:
		return DunlinResult._soon(last_error)
	_questions[number] = DunlinResult.new()
	return _questions[number]._settled


## Has [code]f(question, origin)[/code] answer the server's questions of a type, in place of any earlier function. It may
## [code]await[/code]. It returns the answer, or to refuse, [code]DunlinError.new("refused", why)[/code].
func answer(of: Variant, f: Callable) -> DunlinSubscription:
	var type := _question_type(of)
	return _verb_on_question(type, _answer.bind(type, f)) if type else DunlinSubscription.new()


func _stop_listening(number: int) -> void:
	if _listeners.erase(number) and _has_joined:
		_verb_unsubscribe(number)


## Has a subscription last only as long as the game's callback f does.
func _on_behalf_of(f: Callable, subscription: DunlinSubscription) -> DunlinSubscription:
	for number in subscription._listeners:
		if _listeners.has(number):
			_listeners[number].callback = f
	return subscription


func _has_field(of: Variant, field: String, types: Array[int]) -> bool:
	var type := _entity_type(of)
	if type == null:
		return false
	var zero: DunlinValue = (type.of_class as GDScript).new()
	if not zero._fields().has(field.get_slice(":", 0)):
		_refuse("%s has no field %s; it has %s" % [type.name, field, ", ".join(zero._fields())])
		return false
	var found := typeof(zero.get_indexed(field))
	if types and found != TYPE_NIL and not types.has(found):
		_refuse("%s.%s must be of type %s, and is of type %s" % [type.name, field, type_string(types[0]), type_string(found)])
		return false
	return true


func _on_contents(of: Variant, field: String, type: int, f: Callable) -> DunlinSubscription:
	var whole := DunlinSubscription.new()
	if not _has_field(of, field, [type]):
		return whole
	whole.active = true
	whole._stop = _stop_listening
	var changes := DunlinChanges.new()
	changes.tell = f
	changes.field = field
	changes.subscription = whole
	for part: DunlinSubscription in [
		on_change(of, func(id: int, _old: DunlinValue, now: DunlinValue) -> void: changes.spawned(id, now)),
		on_gone(of, changes.gone),
		on_spawn(of, changes.spawned),
	]:
		whole._listeners.append_array(part._listeners)
	return _on_behalf_of(f, whole)


func _simulate(state: DunlinValue, step: DunlinStep, type: DunlinType, f: Callable) -> void:
	f.call(state, step)
	_verb_give_back(type, state)


func _move(state: DunlinValue, step: DunlinStep, input: DunlinValue, type: DunlinType, f: Callable) -> void:
	f.call(state, step, input)
	_verb_give_back(type, state)


func _after_moves(step: DunlinStep, f: Callable) -> void:
	var simulation := DunlinSimulation.new(self)
	f.call(step, simulation)
	simulation._give_back()


func _load_scene(load_id: int, name: String, f: Callable) -> void:
	var result: Variant = null
	if f.is_valid(): # the room waits even for a callback whose object has gone
		result = await f.call(name)
	if result is DunlinError:
		push_error("Dunlin: the scene \"%s\" did not load: %s" % [name.c_escape(), (result as DunlinError).message])
	else:
		_verb_scene_ready(load_id)


func _question_type(of: Variant) -> DunlinType:
	var type := _event_type(of)
	if type and type.answer == null:
		_refuse("%s is an event, not a question" % type.name)
		return null
	return type


func _settle(number: int, code: String, message: String, its_answer: Variant) -> void:
	var result: DunlinResult = _questions.get(number)
	_questions.erase(number)
	if result and code == "":
		result._settle(its_answer, null)
	elif result:
		result._settle(null, DunlinError.new(code, message))


func _answer(number: int, question: DunlinValue, origin: DunlinOrigin, type: DunlinType, f: Callable) -> void:
	if not f.is_valid():
		_verb_refuse(number, false, "nothing answers a %s there any more" % type.name)
		return
	var given: Variant = await f.call(question, origin)
	if given is DunlinError:
		var error: DunlinError = given
		_verb_refuse(number, error.code == "outcome-unknown", error.message)
	elif given == null or _verb_reply(type, number, given) != OK: # a function that stops at an error returns null
		_verb_refuse(number, true, "the outcome is unknown: no answer could be sent") # f has run, so this is no refusal
