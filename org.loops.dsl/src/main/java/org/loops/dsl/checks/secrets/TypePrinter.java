package org.loops.dsl.checks.secrets;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.checks.msf.MsfContract;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.signatures.Bound;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature.Declared;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** Spells a contract as an annotation. An open level is named after its parameter. */
final class TypePrinter {
  private final SecurityContract contract;
  private final Function function;
  private final Map<Integer, String> names = new HashMap<>();

  TypePrinter(SecurityContract contract) {
    this.contract = contract;
    function = contract.function();
    for (int index = 0; index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      Declared declared = contract.signature().parameters().get(index);
      name(declared.content(), parameter.name());
      name(declared.address(), parameter.name() + "_ptr");
    }
  }

  String ct() {
    List<Declared> parameters = contract.signature().parameters();
    return annotation(
        "ct",
        Lists.transform(parameters, each -> union(each.content().normal())),
        Lists.transform(contract.results(), each -> union(each.content())));
  }

  String sct(MsfContract msfs) {
    for (int msf : msfs.parameters()) {
      // An msf is public, so its level needs no name.
      Level level = contract.signature().parameters().get(msf).content().level();
      level.dependences().forEach(each -> names.remove(each.source()));
    }
    List<SecurityType> taken =
        Lists.transform(
            contract.signature().parameters(), each -> each.type().map(this::withInferredSecret));
    List<Storage> parameters = Lists.transform(function.parameters(), Variable::storage);
    List<Storage> results = Lists.transform(function.results(), Function.Result::storage);
    return annotation(
        "sct",
        positions(taken, parameters, msfs.parameters()),
        positions(contract.results(), results, msfs.results().keySet()));
  }

  /** The open halves of a level share a name. */
  private void name(Bound bound, String wanted) {
    List<String> declared = contract.signature().names();
    String name = wanted.replaceAll("\\W", "_");
    while (declared.contains(name)
        || names.containsValue(name)
        || name.matches("public|transient|msf")) {
      name += "_";
    }
    for (Level.Dependence each : bound.level().dependences()) {
      if (declared.get(each.source()).isEmpty()) {
        names.put(each.source(), name);
      }
    }
  }

  /** The caller of an export function, or a store out of bounds, may have raised a variable. */
  private Level withInferredSecret(Level level) {
    return contract.solution().of(level).dependsOn(Level.SECRET)
        ? level.join(Bound.TRANSIENT.level())
        : level;
  }

  private List<String> positions(
      List<SecurityType> types, List<Storage> storages, Set<Integer> msfs) {
    List<String> all = new ArrayList<>();
    for (SecurityType type : types) {
      String content = msfs.contains(all.size()) ? "msf" : halves(type.content());
      all.add(
          storages.get(all.size()).isPointer()
              ? "{ ptr: %s, val: %s }".formatted(halves(type.address()), content)
              : content);
    }
    return all;
  }

  private String halves(Level level) {
    String normal = single(level.sequential());
    String speculative = single(level);
    if (normal.equals(speculative)) {
      return normal;
    }
    return normal.equals("public") && speculative.equals("secret")
        ? "transient"
        : "{ n: %s, s: %s }".formatted(normal, speculative);
  }

  /** jasmin-ct has no unions in an {@code #[sct]} type. */
  private String single(Level level) {
    return members(level).size() > 1 ? "secret" : union(level);
  }

  private String union(Level level) {
    List<String> members = members(level);
    return switch (members.size()) {
      case 0 -> "public";
      case 1 -> members.get(0);
      default -> "{" + String.join(", ", members) + "}";
    };
  }

  private List<String> members(Level level) {
    return level.dependences().stream()
        .map(Level.Dependence::source)
        .filter(contract::allowsSecret)
        .map(each -> names.getOrDefault(each, contract.signature().names().get(each)))
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  private static String annotation(String name, List<String> parameters, List<String> results) {
    return "#[%s=\"%s -> %s\"]".formatted(name, product(parameters), product(results));
  }

  private static String product(List<String> levels) {
    return levels.isEmpty() ? "()" : String.join(" * ", levels);
  }
}
