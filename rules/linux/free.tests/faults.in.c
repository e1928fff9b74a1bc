void guarded(struct item *item, struct net_device *device)
{
	if (item->name)
		kfree(item->name);
	if (device != NULL)
		dev_put(device);
	kfree(&item->link);
}

void managed(struct device *device, struct item *item)
{
	item->table = devm_kzalloc(device, 64, GFP_KERNEL);
	kfree(item->table);
}

int clock(struct device *device)
{
	struct clk *clock;

	clock = clk_get(device, "bus");
	if (IS_ERR(clock))
		return PTR_ERR(clock);
	if (busy(device)) {
		return -EBUSY;
	}
	clk_put(clock);
	return 0;
}

int mapping(struct device *device)
{
	void *base;

	base = ioremap(device->start, 64);
	if (!base)
		return -ENOMEM;
	if (busy(device)) {
		return -EBUSY;
	}
	iounmap(base);
	return 0;
}

int consistent(struct pci_dev *device, dma_addr_t handle)
{
	void *ring;

	ring = pci_alloc_consistent(device, 64, &handle);
	if (!ring) {
		return -ENOMEM;
	}
	if (busy(device))
		return -EBUSY;
	pci_free_consistent(device, 64, ring, handle);
	return 0;
}

int used(struct item *stale)
{
	kfree(stale);
	return stale->count;
}

int used_through_cast(void *bytes)
{
	kfree(bytes);
	return ((char *)bytes)[0];
}
