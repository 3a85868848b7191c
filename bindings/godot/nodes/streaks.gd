extends MultiMeshInstance3D
## Draws every tracer as a streak, in its weapon's colour and width.

const SHADER: Shader = preload("streak.gdshader")
## As in the shader. Later weapons share the last look.
const LOOKS: int = 64
const PLAIN: Color = Color(1.0, 0.8, 0.3, 0.03)

var _paint: ShaderMaterial = ShaderMaterial.new()


func _init() -> void:
	top_level = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	_paint.shader = SHADER
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = BoxMesh.new()
	multimesh.mesh.material = _paint
	# Without this the renderer would measure every streak in every frame.
	multimesh.custom_aabb = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)


## `has_model` takes a weapon's name.
func dress(names: PackedStringArray, weapons: Array[TracerlineWeapon], has_model: Callable) -> void:
	var looks: PackedVector4Array = []
	looks.resize(LOOKS)
	looks.fill(_look(PLAIN, PLAIN.a))
	for weapon: TracerlineWeapon in weapons:
		var index: int = -1 if weapon == null else names.find(weapon.name)
		if index >= 0 and index < LOOKS:
			looks[index] = _look(weapon.tracer_color, weapon.tracer_width)
	for index: int in mini(names.size(), LOOKS):
		if has_model.call(names[index]):
			looks[index] = Vector4.ZERO
	_paint.set_shader_parameter(&"looks", looks)


func _look(color: Color, width: float) -> Vector4:
	var linear: Color = color.srgb_to_linear()
	return Vector4(linear.r, linear.g, linear.b, width)
