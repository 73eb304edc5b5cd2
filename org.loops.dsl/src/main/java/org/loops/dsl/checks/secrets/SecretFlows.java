package org.loops.dsl.checks.secrets;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.loops.dsl.checks.msf.MsfContract;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Variable;

/** What the check has learnt of a program, besides its errors. */
public final class SecretFlows {
  /**
   * A variable at one place that names it.
   *
   * @param secrecy for the worst of the program's own calls
   * @param parameters those of its function on which it depends, where their levels are open
   */
  public record Reading(Span place, Variable variable, Secrecy secrecy, List<String> parameters) {}

  /**
   * A function's type.
   *
   * @param annotation a {@code #[ct]}, or under speculation an {@code #[sct]}
   * @param isInferred whether some parameter or result has no declared level
   */
  public record Typing(Function function, String annotation, boolean isInferred) {}

  private final Map<String, SecurityContract> contracts;
  private final Map<String, MsfContract> msfs;

  /**
   * Each function comes after those that it calls. The msfs are followed only under speculation.
   */
  SecretFlows(Map<String, SecurityContract> contracts, Map<String, MsfContract> msfs) {
    this.contracts = contracts;
    this.msfs = msfs;
  }

  SecurityContract contractOf(String function) {
    return contracts.get(function);
  }

  /** The function, called with a secret for each parameter for which {@code checked} allows one. */
  public CallContext entry(String function, SecretFlows checked) {
    SecurityContract declared = checked.contractOf(function);
    List<SecurityType> arguments = new ArrayList<>();
    for (SecuritySignature.Declared parameter : declared.signature().parameters()) {
      boolean secret =
          parameter.content().normal().dependences().stream()
              .anyMatch(each -> declared.allowsSecret(each.source()));
      arguments.add(SecurityType.of(secret ? Level.secret(Trail.empty()) : Level.PUBLIC));
    }
    List<Level> values = contractOf(function).bind(arguments);
    BitSet secrets = new BitSet();
    IntStream.range(0, values.size())
        .forEach(each -> secrets.set(each, values.get(each).isSecret()));
    return new CallContext(this, function, secrets);
  }

  /** Of each function, callees first. */
  public List<Typing> typings() {
    return contracts.values().stream().map(this::typing).toList();
  }

  private Typing typing(SecurityContract contract) {
    TypePrinter printer = new TypePrinter(contract);
    MsfContract ofMsfs = msfs.get(contract.function().name());
    return new Typing(
        contract.function(),
        ofMsfs == null ? printer.ct() : printer.sct(ofMsfs),
        !contract.signature().isComplete());
  }

  List<Reading> readings() {
    Map<String, BitSet> passed = new HashMap<>();
    List<Reading> readings = new ArrayList<>();
    for (SecurityContract contract : Lists.reverse(List.copyOf(contracts.values()))) {
      String name = contract.function().name();
      BitSet secrets = passed.computeIfAbsent(name, absent -> new BitSet());
      secrets.or(contract.signature().rigid());
      CallContext context = new CallContext(this, name, secrets);
      Observations seen = contract.observations();
      for (Observations.Binding call : seen.calls.values()) {
        passed.computeIfAbsent(call.callee(), absent -> new BitSet()).or(context.secretsOf(call));
      }
      // In `x += y`, one place is both read and written, and it is the outcome that matters.
      Map<Span, Observations.Mention> mentions = new HashMap<>(seen.reads);
      mentions.putAll(seen.writes);
      for (Map.Entry<Span, Observations.Mention> each : mentions.entrySet()) {
        Level level = each.getValue().level();
        List<String> parameters = parametersIn(level, contract);
        readings.add(
            new Reading(
                each.getKey(), each.getValue().variable(), context.secrecyOf(level), parameters));
      }
    }
    return readings;
  }

  private static List<String> parametersIn(Level level, SecurityContract contract) {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < contract.function().parameters().size(); index++) {
      Level own = contract.signature().parameters().get(index).content().normal();
      if (own.dependences().stream()
          .anyMatch(each -> each.source() != Level.SECRET && level.dependsOn(each.source()))) {
        names.add(contract.function().parameters().get(index).name());
      }
    }
    return names;
  }
}
