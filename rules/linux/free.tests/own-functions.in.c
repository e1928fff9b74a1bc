static void kfree(struct item *item) { item->in_use = 0; }
static void vfree(struct item *item) { if (!item) return; item->in_use = 0; }

void release(struct item *first, struct item *second) {
	if (first)
		kfree(first);
	if (second)
		vfree(second);
}
