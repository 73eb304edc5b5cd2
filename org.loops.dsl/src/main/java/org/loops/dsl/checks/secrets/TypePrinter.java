package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Variable;

/** Spells a contract as a {@code #[ct]} type. An open level is named after its parameter. */
final class TypePrinter {
  private final SecurityContract contract;
  private final Map<Integer, String> names = new HashMap<>();

  private TypePrinter(SecurityContract contract) {
    this.contract = contract;
  }

  static String print(SecurityContract contract) {
    return new TypePrinter(contract).print();
  }

  private String print() {
    List<String> parameters = new ArrayList<>();
    for (Variable parameter : contract.function().parameters()) {
      Level level = contract.signature().parameters().get(parameters.size()).content().normal();
      level.dependences().forEach(each -> name(each.source(), parameter));
      parameters.add(spelled(level));
    }
    return product(parameters)
        + " -> "
        + product(contract.results().stream().map(each -> spelled(each.content())).toList());
  }

  private void name(int variable, Variable parameter) {
    List<String> declared = contract.signature().names();
    if (declared.get(variable).isEmpty()) {
      String name = parameter.name();
      while (declared.contains(name)
          || names.containsValue(name)
          || name.matches("public|transient|msf")) {
        name += "_";
      }
      names.put(variable, name);
    }
  }

  private String spelled(Level level) {
    List<String> members =
        level.dependences().stream()
            .map(Level.Dependence::source)
            .filter(contract::allowsSecret)
            .map(each -> names.getOrDefault(each, contract.signature().names().get(each)))
            .filter(name -> !name.isEmpty())
            .toList();
    return switch (members.size()) {
      case 0 -> "public";
      case 1 -> members.get(0);
      default -> "{" + String.join(", ", members) + "}";
    };
  }

  private static String product(List<String> levels) {
    return levels.isEmpty() ? "()" : String.join(" * ", levels);
  }
}
