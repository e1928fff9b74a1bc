void drain(struct queue *queue, struct queue *all, int count) {
	while (count--) {
		spin_lock(&queue->lock);
		if (is_idle())
			continue;
		spin_unlock(&queue->lock);
	}
	while (count--)
		mutex_lock(&all[count].mutex);
	mutex_unlock(&all[count].mutex);
}

int take(struct queue *queue) {
	spin_lock_bh(&queue->lock);
	if (is_idle())
		goto out;
	spin_unlock_bh(&queue->lock);
out:
	return 0;
}

int take_soundly(struct queue *queue) {
	spin_lock(&queue->lock);
	if (is_idle())
		goto out;
	count++;
out:
	spin_unlock(&queue->lock);
	return 0;
}
