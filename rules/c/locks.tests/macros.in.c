#define LEAVE(queue) pthread_mutex_unlock(&(queue)->mutex)

int take(struct queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    if (queue->is_empty) {
        LEAVE(queue);
        return 0;
    }
    pthread_mutex_unlock(&queue->mutex);
    return 1;
}
