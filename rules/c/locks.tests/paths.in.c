int forgets(struct queue *queue) {
    pthread_mutex_lock(&queue->lock);
    if (queue->empty) return -1;
    pthread_mutex_unlock(&queue->lock);
    return 0;
}
int jumps(struct queue *queue, int shared) {
    if (shared) pthread_mutex_lock(&queue->lock);
    if (queue->empty) goto out;
    take(queue);
out:
    if (shared) pthread_mutex_unlock(&queue->lock);
    return 0;
}
void only_locks(struct queue *queue) { pthread_mutex_lock(&queue->lock); }
