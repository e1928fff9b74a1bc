struct resource { unsigned long start, end; };
struct vm_area_struct { unsigned long vm_start, vm_end; };

int zeroed(struct item *item, int size)
{
	item = kzalloc(size, GFP_KERNEL);
	if (!item)
		return -ENOMEM;
	item->ring = dma_pool_alloc(item->pool, GFP_KERNEL, &item->handle);
	if (item->ring == NULL)
		return -ENOMEM;
	memset(item->ring, 0, 64);
	item->next = kzalloc(size, GFP_KERNEL);
	return 0;
}

void *passed_on(struct item *item)
{
	return ERR_CAST(item);
}

int copies(char *to, char *from, int size)
{
	to = kmalloc(size, GFP_KERNEL);
	if (!to)
		return -ENOMEM;
	memcpy(to, from, size);
	keep(to);
	to = kmalloc(size, GFP_KERNEL);
	if (!to)
		return -ENOMEM;
	if (copy_from_user(to, from, size))
		return -EFAULT;
	keep(to);
	to = kmalloc(strlen(from) + 1, GFP_KERNEL);
	if (!to)
		return -ENOMEM;
	strcpy(to, from);
	memset(from, 0, size);
	kfree(from);
	return 0;
}

void sizes(struct resource *region, struct vm_area_struct *area)
{
	keep(resource_size(region));
	keep(region->end - region->start);
	keep(vma_pages(area));
}

int interrupt(struct platform_device *device)
{
	int irq;

	irq = platform_get_irq(device, 0);
	if (irq < 0) {
		dev_err(&device->dev, "no interrupt\n");
		return irq;
	}
	return 0;
}

int alias(struct inode *inode)
{
	struct dentry *entry;

	entry = d_find_alias(inode);
	if (!entry)
		return 0;
	if (busy(inode))
		return -EBUSY;
	dput(entry);
	return 0;
}
