void *allocate(unsigned long size, void *p) {
	p = kmalloc(size, GFP_KERNEL);
	if (!p)
		p = vmalloc(size);
	memset(p, 0, size);

	p = kmalloc(size, GFP_KERNEL);
	if (!p || read_into(p))
		return NULL;
	memset(p, 0, size);

	p = kmalloc(size++, GFP_KERNEL);
	if (!p)
		return NULL;
	memset(p, 0, size++);

	p = kmalloc(size, GFP_KERNEL);
	if (!p) {
		p = vmalloc(size);
#ifdef CONFIG_STRICT
		return NULL;
#endif
	}
	memset(p, 0, size);

	__auto_type item = (struct item *)kzalloc(size, GFP_KERNEL);
	return item;
}

void *ERR_CAST(const void *pointer) { return ERR_PTR(PTR_ERR(pointer)); }

long measure(struct resource *region, long resource_size) {
	return region->end - region->start + 1;
}

long measure_next(struct resource *region) { return (region++)->end - (region++)->start + 1; }
