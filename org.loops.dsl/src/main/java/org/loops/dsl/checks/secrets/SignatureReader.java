package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.checks.secrets.SecuritySignature.Declared;
import org.loops.dsl.checks.secrets.SecuritySignature.Inequality;
import org.loops.dsl.checks.secrets.SecuritySignature.Role;
import org.loops.dsl.checks.secrets.TypeSyntax.Arrow;
import org.loops.dsl.checks.secrets.TypeSyntax.Fields;
import org.loops.dsl.checks.secrets.TypeSyntax.Malformed;
import org.loops.dsl.checks.secrets.TypeSyntax.Name;
import org.loops.dsl.checks.secrets.TypeSyntax.Term;
import org.loops.dsl.checks.secrets.TypeSyntax.Union;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Gives a function its signature: from {@code #[ct]} or {@code #[sct]}, and from the annotations of
 * its parameters and results. Without speculation, an {@code #[sct]} type counts by its normal
 * levels.
 */
final class SignatureReader {
  /** A parameter or a result. */
  private record Position(
      Variable variable, Storage storage, Annotations annotations, boolean isResult) {}

  private final Function function;
  private final Policy policy;
  private final Reporter reporter;
  private final List<String> names = new ArrayList<>(List.of("secret"));
  private final Map<String, Bound> named = new HashMap<>();
  private final BitSet rigid = new BitSet();
  private final List<Inequality> assumed = new ArrayList<>();

  /** Whether the type is in the terms of {@code #[sct]}: with `transient`, and without `_`. */
  private final boolean hasSpeculativeTerms;

  private SignatureReader(Function function, Policy policy, Reporter reporter) {
    this.function = function;
    this.policy = policy;
    this.reporter = reporter;
    hasSpeculativeTerms = policy.speculative() || !function.site().has(KnownAnnotation.CT);
  }

  static SecuritySignature declared(Function function, Policy policy, Reporter reporter) {
    return new SignatureReader(function, policy, reporter).read();
  }

  /** As if the function had no annotations. */
  static SecuritySignature open(Function function, Policy policy) {
    SignatureReader reader = new SignatureReader(function, policy, new Reporter());
    return reader.signature(
        reader.parameters().stream().map(reader::open).toList(),
        reader.results().stream().map(reader::open).toList());
  }

  private SecuritySignature read() {
    Annotations annotations = function.site().annotations();
    Optional<Arrow> arrow =
        annotations
            .text(hasSpeculativeTerms ? KnownAnnotation.SCT : KnownAnnotation.CT)
            .flatMap(text -> parsed(text, TypeSyntax::arrow));
    List<Declared> parameters = all("parameter", parameters(), arrow.map(Arrow::parameters));
    List<Declared> results = all("result", results(), arrow.map(Arrow::results));
    for (Annotations.Annotation each : annotations.all()) {
      if (policy.speculative()
          && each.is(KnownAnnotation.CONSTRAINTS)
          && each.value() instanceof Annotations.Text text) {
        parsed(text.value(), TypeSyntax::orders).ifPresent(orders -> orders.forEach(this::assume));
      }
    }
    // An inferred type makes public whatever leaks, so that the check would prove nothing.
    if (function.isExported()
        && !policy.infers()
        && !policy.speculative()
        && Stream.concat(parameters.stream(), results.stream())
            .anyMatch(each -> each.role() == Role.OPEN)) {
      String message =
          "the export function `%s` does not declare the level of each parameter and result";
      reporter.report(
          function
              .site()
              .diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name()))
              .cure("give it a type such as `#[ct=\"public * secret -> secret\"]`")
              .cure("`loopc ct --infer --print` shows the most general type that it has"));
    }
    return signature(parameters, results);
  }

  private <T> Optional<T> parsed(String text, java.util.function.Function<String, T> parser) {
    try {
      return Optional.of(parser.apply(text));
    } catch (Malformed mistake) {
      complain(Code.SECURITY_TYPE_IGNORED, "is malformed and ignored: " + mistake.getMessage());
      return Optional.empty();
    }
  }

  private SecuritySignature signature(List<Declared> parameters, List<Declared> results) {
    return new SecuritySignature(parameters, results, names, rigid, assumed);
  }

  private List<Position> parameters() {
    return function.parameters().stream()
        .map(each -> new Position(each, each.storage(), each.annotations(), false))
        .toList();
  }

  private List<Position> results() {
    return function.results().stream()
        .map(
            each -> new Position(each.value().variable(), each.storage(), each.annotations(), true))
        .toList();
  }

  /** As in jasmin-ct, the type wins over a variable's own annotation only under speculation. */
  private List<Declared> all(String what, List<Position> positions, Optional<List<Term>> listed) {
    List<Term> terms = listed.orElse(List.of());
    if (listed.isPresent() && terms.size() != positions.size()) {
      complain(
          policy.speculative() ? Code.SECURITY_TYPE_IGNORED : Code.BAD_SECURITY_TYPE,
          "has %d %s%s, but the function has %d%s"
              .formatted(
                  terms.size(),
                  what,
                  terms.size() == 1 ? "" : "s",
                  positions.size(),
                  positions.stream().anyMatch(each -> each.variable().name().endsWith("]"))
                      ? " once its register arrays are taken apart"
                      : ""));
    }
    List<Declared> all = new ArrayList<>();
    for (Position position : positions) {
      Optional<Term> inType = terms.stream().skip(all.size()).findFirst();
      Optional<Term> own = ownTerm(position.annotations());
      all.add(
          (policy.speculative() ? inType.or(() -> own) : own.or(() -> inType))
              .map(term -> declared(term, position))
              .orElseGet(() -> open(position)));
    }
    return all;
  }

  private Optional<Term> ownTerm(Annotations annotations) {
    if (annotations.has(KnownAnnotation.SECRET)) {
      return Optional.of(new Name("secret"));
    }
    if (annotations.has(KnownAnnotation.PUBLIC)) {
      return Optional.of(new Name("public"));
    }
    if (annotations.has(KnownAnnotation.TRANSIENT)) {
      return Optional.of(new Name(policy.speculative() ? "transient" : "public"));
    }
    if (policy.speculative()) {
      return annotations.has(KnownAnnotation.MSF) ? Optional.of(new Name("msf")) : Optional.empty();
    }
    return annotations
        .members(KnownAnnotation.POLYMORPHIC)
        .<Term>map(
            group -> new Union(group.all().stream().map(each -> new Name(each.name())).toList()))
        .or(() -> annotations.text(KnownAnnotation.POLYMORPHIC).map(Name::new));
  }

  private Declared open(Position position) {
    return new Declared(
        position.storage().isPointer() ? fresh("") : Bound.PUBLIC, fresh(""), Role.OPEN);
  }

  private Declared declared(Term term, Position position) {
    if (term.equals(new Name(hasSpeculativeTerms ? "msf" : "_"))) {
      // No caller of an export function has a flag to pass.
      boolean isOpen =
          !hasSpeculativeTerms
              || (policy.speculative() && function.isExported() && !position.isResult());
      return isOpen ? open(position) : Declared.FLAG;
    }
    Optional<Fields> halves =
        term instanceof Fields fields && fields.has('p', 'v')
            ? Optional.of(fields)
            : Optional.empty();
    boolean isPointer = position.storage().isPointer();
    if (policy.speculative() && halves.isPresent() != isPointer) {
      String need =
          isPointer
              ? "needs a form such as `{ ptr: transient, val: secret }` for the pointer `%s`"
              : "has a `ptr` for `%s`, which is no pointer";
      complain(Code.BAD_SECURITY_TYPE, need.formatted(position.variable()));
    }
    Bound address = isPointer ? fresh("") : Bound.PUBLIC;
    if (policy.speculative() && halves.isPresent()) {
      address = bound(halves.get().get('p').orElseThrow(), position);
    }
    return new Declared(
        address, bound(halves.flatMap(each -> each.get('v')).orElse(term), position), Role.DATA);
  }

  private Bound bound(Term term, Position position) {
    if (term instanceof Name name) {
      if (position.isResult() && !policy.speculative() && !isKnown(name)) {
        complain(
            Code.BAD_SECURITY_TYPE,
            "gives a result the level `%s`, which no parameter has".formatted(name.text()));
      }
      return bound(name);
    }
    if (term instanceof Union union && position.isResult() && !policy.speculative()) {
      return Bound.of(
          union.members().stream()
              .map(each -> bound(each, position).normal())
              .reduce(Level.PUBLIC, Level::join));
    }
    if (term instanceof Fields fields && fields.has('n', 's')) {
      Level normal = bound(fields.get('n').orElseThrow(), position).normal();
      return policy.speculative()
          ? new Bound(normal, bound(fields.get('s').orElseThrow(), position).speculative())
          : Bound.of(normal);
    }
    complain(
        Code.BAD_SECURITY_TYPE,
        "gives `%s` something that is no level".formatted(position.variable()));
    return fresh("");
  }

  private Bound bound(Name name) {
    return constant(name).orElseGet(() -> named.computeIfAbsent(name.text(), this::fresh));
  }

  private Optional<Bound> constant(Name name) {
    return switch (name.text()) {
      case "public" -> Optional.of(Bound.PUBLIC);
      case "secret" -> Optional.of(Bound.SECRET);
      case "transient" ->
          Optional.of(policy.speculative() ? Bound.TRANSIENT : Bound.PUBLIC)
              .filter(each -> hasSpeculativeTerms);
      default -> Optional.empty();
    };
  }

  private boolean isKnown(Name name) {
    return constant(name).isPresent() || named.containsKey(name.text());
  }

  private Bound fresh(String name) {
    rigid.set(names.size(), !policy.speculative() && !name.isEmpty());
    Level normal = variable(name);
    return policy.speculative() ? new Bound(normal, variable(name)) : Bound.of(normal);
  }

  private Level variable(String name) {
    names.add(name);
    return Level.of(names.size() - 1, Trail.empty());
  }

  private void assume(TypeSyntax.Order order) {
    for (Name name : List.of(order.lower(), order.upper())) {
      if (!isKnown(name)) {
        complain(
            Code.BAD_SECURITY_TYPE,
            "has no level `%s`, which its constraints name".formatted(name.text()));
      }
    }
    Bound lower = bound(order.lower());
    Bound upper = bound(order.upper());
    assumed.add(new Inequality(lower.normal(), upper.normal()));
    assumed.add(new Inequality(lower.speculative(), upper.speculative()));
  }

  private void complain(Code code, String predicate) {
    reporter.report(
        function
            .site()
            .diagnostic(
                code, "the security type of `%s` %s".formatted(function.name(), predicate)));
  }
}
