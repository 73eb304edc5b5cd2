package org.loops.dsl.ide.lsp.workspace;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.Multimap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.checks.secrets.AskedPolicies;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.Secrecy;
import org.loops.dsl.checks.secrets.SecretFlows;
import org.loops.dsl.checks.secrets.SecretsCheck;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.driver.Slicing;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * What {@code loopc ct} says of one build, short of the machine code. A function is checked in the
 * mode that its annotation is for, and with it those that it calls.
 */
public final class SecretsView {
  /** Which functions are checked. */
  public enum Coverage {
    OFF,
    ANNOTATED,
    /** Those without an annotation get the type that their body allows. */
    ALL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A file that is read in two namespaces has two variables at one place. */
  private record Key(SourceFile file, int start, Variable variable) {
    static Key of(Span place, Variable variable) {
      return new Key(place.file(), place.start(), variable);
    }
  }

  private record Levels(Map<Key, SecretFlows.Reading> readings, Map<Variable, Secrecy> highest) {}

  private final Reporter reporter = new Reporter();
  private final Map<Policy, Program> checked = new LinkedHashMap<>();

  /** Only colours and hovers need these, so the diagnostics do not wait for them. */
  private final Supplier<Levels> levels = Suppliers.memoize(() -> Driver.onDeepStack(this::levels));

  SecretsView(Analysis source, Options options, Coverage coverage) {
    if (coverage != Coverage.OFF) {
      Set<Policy> unasked =
          coverage == Coverage.ALL ? Set.of(Policy.DEFAULT.inferring()) : Set.of();
      Multimap<Policy, String> chosen = ArrayListMultimap.create();
      for (Function function : Slicing.withoutTests(source.program()).functions()) {
        Set<Policy> asked = AskedPolicies.of(function);
        (asked.isEmpty() ? unasked : asked).forEach(policy -> chosen.put(policy, function.name()));
      }
      for (Policy policy : AskedPolicies.ALL) {
        check(source, options, policy, List.copyOf(chosen.get(policy)));
      }
    }
  }

  private void check(Analysis source, Options options, Policy policy, List<String> chosen) {
    if (chosen.isEmpty()) {
      return;
    }
    SecretsPipeline.Verdict verdict =
        SecretsPipeline.check(
            new Pipeline.Checked(source, List.of(), false),
            options.toBuilder().slice(chosen).build(),
            SecretsPipeline.Request.of(policy).sourceOnly());
    verdict.diagnostics().forEach(reporter::report);
    checked.put(policy, verdict.written());
  }

  private Levels levels() {
    Levels all = new Levels(new HashMap<>(), new HashMap<>());
    BinaryOperator<SecretFlows.Reading> higher =
        BinaryOperator.maxBy(Comparator.comparing(SecretFlows.Reading::secrecy));
    for (Policy policy : checked.keySet()) {
      for (var reading :
          SecretsCheck.readings(checked.get(policy), policy, checked.get(policy).target())) {
        all.readings().merge(Key.of(reading.place(), reading.variable()), reading, higher);
        all.highest().merge(reading.variable(), reading.secrecy(), Comparators::max);
      }
    }
    return all;
  }

  List<Diagnostic> diagnostics() {
    return reporter.diagnostics();
  }

  /** Drops the compiler's error about a stale msf where the checker has one, which says more. */
  List<Diagnostic> withoutRepeats(List<Diagnostic> compiled) {
    List<Span> stale =
        diagnostics().stream()
            .filter(each -> each.code() == Code.INEXACT_MSF)
            .map(Diagnostic::span)
            .toList();
    return compiled.stream()
        .filter(
            each ->
                each.code() != Code.STALE_MSF || stale.stream().noneMatch(each.span()::contains))
        .toList();
  }

  /** The declaration of a local variable has the highest level that the variable gets. */
  public Optional<Secrecy> secrecyOf(SymbolIndex.Occurrence name) {
    Optional<Variable> declared = variableOf(name).filter(unused -> name.isDeclaration());
    return readingOf(name)
        .map(SecretFlows.Reading::secrecy)
        .or(() -> declared.map(levels.get().highest()::get));
  }

  /** A sentence for a hover. */
  public Optional<String> describe(SymbolIndex.Occurrence name) {
    Optional<SecretFlows.Reading> reading = readingOf(name);
    if (reading.isEmpty()) {
      return secrecyOf(name)
          .map(
              each ->
                  each == Secrecy.PUBLIC ? "Public throughout." : "At times %s.".formatted(each));
    }
    String level =
        switch (reading.get().secrecy()) {
          case PUBLIC -> "Public here";
          case TRANSIENT -> "Transient here: public, but it may be secret under misspeculation";
          case SECRET -> "Secret here";
        };
    List<String> parameters = reading.get().parameters();
    return Optional.of(
        parameters.isEmpty()
            ? level + "."
            : "%s. It depends on what callers pass for `%s`."
                .formatted(level, String.join("`, `", parameters)));
  }

  private Optional<SecretFlows.Reading> readingOf(SymbolIndex.Occurrence name) {
    return variableOf(name)
        .map(variable -> levels.get().readings().get(Key.of(name.span(), variable)));
  }

  private static Optional<Variable> variableOf(SymbolIndex.Occurrence name) {
    return name.symbol().variable().filter(variable -> variable.storage() != Storage.GLOBAL);
  }
}
