// Once inlined, one copy of the array has a constant index and the others have varying ones.
int element(int first, int i) {
	int list[6] = int[6](first, 2, 3, 4, 5, 6);
	return list[i];
}

void mainImage(out vec4 o, vec2 p) {
	int x = int(p.x), y = int(p.y);
	o = vec4(element(x, y), element(y, 0), element(x + y, x), element(x, 1));
}
