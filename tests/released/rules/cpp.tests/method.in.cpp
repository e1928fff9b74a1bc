namespace app {
bool Queue::is_idle(const std::vector<int> &items) const {
    return items.size() == 0 && worker == NULL;
}
}
