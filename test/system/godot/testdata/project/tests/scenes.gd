extends "../test.gd"


func run() -> void:
	var first := await join()
	await order(first, "scene", 0, "keep")
	await until(func() -> bool: return first.get_state(first.scene_entity("Hatch")) != null)
	await order(first, "destroy", first.scene_entity("Hatch"))

	var connection := DunlinConnection.new()
	connection.url = url
	var scenes := DunlinScenes.new()
	var spawner := DunlinSpawner.new()
	spawner.scenes = {"Door": preload("../view.tscn"), "Player": preload("../view.tscn")}
	connection.add_child(spawner)
	connection.add_child(scenes)
	root.add_child(connection)
	var client := connection.client
	await until(func() -> bool: return scenes.node_of(client.scene_entity("Gate")) != null and not scenes.has_node("Keep/Wall/Hatch"))
	var gate: Node3D = scenes.get_node("Keep/Wall/Gate")
	same([scenes.node_of(client.scene_entity("Gate")), gate.global_position, spawner.get_child_count()], [gate, Vector3(1, 0, 0), 0])

	# A scene ID may be used again, and its node comes back.
	await order(first, "destroy", client.scene_entity("Gate"))
	await until(func() -> bool: return not gate.is_inside_tree())
	var lasting := await order(first, "place", 0, "Gate")
	await until(func() -> bool: return scenes.node_of(lasting) == gate and gate.is_inside_tree())

	# An entity that is here before its level moves from the spawner's node to the level's.
	connection.remove_child(scenes)
	connection.remove_child(spawner)
	connection.add_child(spawner)
	await until(func() -> bool: return spawner.node_of(lasting) != null)
	connection.add_child(scenes)
	await until(func() -> bool: return scenes.node_of(lasting) != null and spawner.node_of(lasting) == null)

	# The server cannot have a client load what is outside the folder. What outlasts a level gets the spawner's node.
	await order(first, "scene", 0, "../view")
	await until(func() -> bool: return spawner.get_child_count() == 1 and spawner.node_of(lasting) and scenes.get_child_count() == 0)

	# Without its level a client is not ready, until the room loads one that it has.
	await frames(2)
	same(await order(client, "ready", 0, "../view"), 0)
	await order(first, "scene", 0, "keep")
	await until(func() -> bool: return scenes.node_of(client.scene_entity("Gate")) != null)
	same(await order(client, "ready", 0, "keep"), 1)
	connection.free()
	finish()
