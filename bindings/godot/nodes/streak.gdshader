shader_type spatial;
render_mode unshaded;

// Each weapon's colour and width. INSTANCE_CUSTOM holds the age, the slot, the weapon, and 1 for this player's own.
uniform vec4 looks[64];

varying flat vec3 glow;

void vertex() {
	vec4 look = looks[min(int(INSTANCE_CUSTOM.z + 0.5), 63)];
	glow = look.rgb;
	// The tail, at +Z, is thinner than the head.
	VERTEX.xy *= look.a * (0.65 - 0.7 * VERTEX.z);
}

void fragment() {
	ALBEDO = glow;
}
