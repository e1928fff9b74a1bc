void nested(struct item *item, unsigned long flags)
{
	spin_lock_irqsave(&item->outer, flags);
	spin_lock_irqsave(&item->inner, flags);
	spin_unlock_irqrestore(&item->inner, flags);
	spin_unlock_irqrestore(&item->outer, flags);
}

void *sleepy(int size)
{
	return kmalloc(size, GFP_KERNEL);
}

void atomic(struct item *item)
{
	spin_lock(&item->lock);
	item->data = sleepy(64);
	spin_unlock(&item->lock);
}

void twice(struct item *item)
{
	mutex_lock(&item->mutex);
	work(item);
	mutex_lock(&item->mutex);
}

int early(struct item *item)
{
	mutex_lock(&item->mutex);
	if (busy(item))
		return -EBUSY;
	work(item);
	mutex_unlock(&item->mutex);
	return 0;
}
