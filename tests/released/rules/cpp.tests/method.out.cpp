namespace app {
bool Queue::is_idle(const std::vector<int> &items) const {
    return items.empty() && worker == nullptr;
}
}
