#include <iostream>
#include <vector>

int main() {
    int modules, rules;
    std::cin >> modules >> rules;
    std::vector<std::vector<int>> later(modules + 1);
    std::vector<int> waiting(modules + 1), order;
    for (int first, second; rules-- > 0 && std::cin >> first >> second; waiting[second]++)
        later[first].push_back(second);
    for (int module = modules; module >= 1; module--)
        if (waiting[module] == 0)
            order.push_back(module);
    for (std::size_t built = 0; built < order.size(); built++)
        for (int next : later[order[built]])
            if (--waiting[next] == 0)
                order.push_back(next);
    if (static_cast<int>(order.size()) < modules)
        std::cout << "cycle\n";
    else
        for (int module : order)
            std::cout << module << '\n';
}
