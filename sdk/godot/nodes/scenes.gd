class_name DunlinScenes
extends DunlinViews
## Loads the scene that the room names, as a child of this node, and tells the room when it is ready.
##
## A node of that scene which is in the group "dunlin" stands for the entity whose scene ID is the node's name. It is
## treated as [DunlinViews] says, and leaves the tree when its entity is destroyed, until another has that scene ID.

## A scene is in the tree. Its entities come next.
signal loaded(scene: Node)

## The room's scene "keep" is the file keep.tscn in this folder.
@export_dir var folder := "res://levels"

## The scene that is loaded, or null.
var current: Node

var _loads := 0
## The scene IDs whose entities have been destroyed, perhaps while the scene was loading.
var _destroyed: Dictionary[String, bool] = {}
## The parent of each node that has left the tree, by scene ID.
var _parents: Dictionary[String, Node] = {}
## The entity that each node was last given, by scene ID.
var _holders: Dictionary[String, int] = {}


func _start(client: DunlinClient) -> void:
	if client == _client or not is_inside_tree():
		return
	super(client)
	client.transferred.connect(_on_transferred)
	_subscriptions.append(client.on_scene(_load))
	_subscriptions.append(client.on_scene_destroy(_on_scene_destroy))


func _stop() -> void:
	if _client:
		_client.transferred.disconnect(_on_transferred)
	super()
	_unload()


func _on_transferred(_room: String) -> void:
	_unload()


func _unload() -> void:
	_loads += 1
	_destroyed.clear()
	for scene_id: String in _parents.keys():
		if _placed(scene_id):
			_placed(scene_id).queue_free()
	_parents.clear()
	_holders.clear()
	connection._placed.clear()
	for id: int in _nodes.keys(): # a persistent one outlasts the level
		connection._displaced.emit(id)
	if is_instance_valid(current):
		current.queue_free()
	current = null


func _load(scene_name: String) -> DunlinError:
	_unload()
	var path := folder.path_join(scene_name + ".tscn")
	# The name is the server's, and must not lead out of the folder.
	if not scene_name.is_valid_filename() or not ResourceLoader.exists(path) or ResourceLoader.load_threaded_request(path) != OK:
		return DunlinError.new("invalid", "there is no such .tscn file in %s" % folder)
	var this_load := _loads
	var tree := get_tree()
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await tree.process_frame
	var scene := ResourceLoader.load_threaded_get(path) as PackedScene
	if this_load != _loads:
		return null
	var level: Node = scene.instantiate() if scene else null
	if level == null:
		return DunlinError.new("invalid", "its file in %s is damaged" % folder)
	_enter(level)
	return null


func _enter(scene: Node) -> void:
	current = scene
	add_child(scene)
	for node in get_tree().get_nodes_in_group(&"dunlin"):
		if scene.is_ancestor_of(node):
			connection._placed[String(node.name)] = node
	for scene_id: String in _destroyed.keys():
		_remove_if_destroyed(scene_id)
	loaded.emit(scene)
	for scene_id: String in connection._placed.keys(): # some entities are sent without waiting for the level
		if _client and _client.scene_entity(scene_id):
			connection._displaced.emit(_client.scene_entity(scene_id))


func _on_scene_destroy(scene_id: String) -> void:
	_destroyed[scene_id] = true
	_remove_if_destroyed(scene_id)


## The node is kept, since the rules may spawn with its scene ID again.
func _remove_if_destroyed(scene_id: String) -> void:
	var node := _placed(scene_id)
	if node == null or node.get_parent() == null or not _destroyed.has(scene_id):
		return
	if _client.scene_entity(scene_id) == 0 and not _nodes.has(_holders.get(scene_id, 0)):
		_parents[scene_id] = node.get_parent()
		node.get_parent().remove_child(node)


func _placed(scene_id: String) -> Node:
	return connection._placed[scene_id] if is_instance_valid(connection._placed.get(scene_id)) else null


func _types() -> Array[Script]:
	var types: Array[Script] = []
	for type: DunlinType in _client._catalog.listed.slice(1): # the first is that of players
		types.append(type.of_class)
	return types


func _take(id: int, _of: Script) -> Node:
	var scene_id := _client.scene_id(id)
	_on_gone(_holders.get(scene_id, 0)) # the last one may still be drawn
	var node := _placed(scene_id)
	if node == null:
		return null
	_holders[scene_id] = id
	if is_instance_valid(_parents.get(scene_id)):
		_parents[scene_id].add_child(node)
		_parents.erase(scene_id)
	if (node is Node2D or node is Node3D) and node.is_inside_tree(): # an entity's pose is measured from the world
		var where: Variant = node.get(&"global_transform")
		node.set(&"top_level", true)
		node.set(&"global_transform", where)
	return node


func _give_back(node: Node, for_good: bool) -> void:
	if not for_good:
		_remove_if_destroyed(node.name)
