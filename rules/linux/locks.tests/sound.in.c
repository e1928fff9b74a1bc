int careful(struct item *item, int shared)
{
	int result = -EBUSY;

	if (shared)
		mutex_lock(&item->mutex);
	if (busy(item))
		goto out;
	result = work(item);
out:
	if (shared)
		mutex_unlock(&item->mutex);
	spin_lock(&item->lock);
	item = item->parent;
	spin_lock(&item->lock);
	return result;
}
