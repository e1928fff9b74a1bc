void *cleared(size_t size) {
	void *block = kvzalloc(size, GFP_KERNEL);
	if (!block)
		return NULL;
	return block;
}

char *copy(const char *name) {
	char *own = kmalloc(1 + strlen(name), GFP_KERNEL);
	strcpy(own, name);
	return own;
}

void forget(struct key *key, int is_used) {
	if (is_used) {
		memzero_explicit(key, sizeof(*key));
		count++;
	}
	vfree(key);
}
