package org.loops.dsl.checks.secrets.signatures;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.checks.msf.MsfRole;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature.Declared;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature.Inequality;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Fields;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Name;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Term;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Union;
import org.loops.dsl.checks.secrets.signatures.WrittenTypes.Claim;
import org.loops.dsl.checks.secrets.signatures.WrittenTypes.Position;
import org.loops.dsl.checks.secrets.signatures.WrittenTypes.Source;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;

/**
 * Turns a function's {@link WrittenTypes} into its signature. Without speculation, an {@code
 * #[sct]} type counts by its normal levels. With it, what a {@code #[ct]} type leaves unsaid is
 * inferred. Where claims differ, a parameter gets the higher level and a result the lower.
 */
public final class SignatureReader {
  private final Function function;
  private final boolean speculative;
  private final WrittenTypes written;
  private final List<TypeSyntax.Order> constraints;
  private final List<String> names = new ArrayList<>(List.of("secret"));
  private final Map<String, Bound> named = new HashMap<>();
  private final BitSet rigid = new BitSet();
  private final List<Inequality> assumed = new ArrayList<>();

  private SignatureReader(Function function, boolean speculative, Reporter reporter) {
    this.function = function;
    this.speculative = speculative;
    written = new WrittenTypes(function, speculative, reporter);
    constraints = written.constraints();
  }

  public static SecuritySignature declared(
      Function function, boolean speculative, boolean infers, Reporter reporter) {
    SignatureReader reader = new SignatureReader(function, speculative, reporter);
    SecuritySignature signature = reader.read();
    // An inferred type makes public whatever leaks, so that the check would prove nothing.
    if (function.isExported()
        && !signature.isComplete()
        && !infers
        && !speculative
        && !reader.written.hasMistake()) {
      String message =
          "the export function `%s` does not declare the level of each parameter and result";
      reporter.report(
          function
              .site()
              .diagnostic(Code.BAD_SECURITY_TYPE, message.formatted(function.name()))
              .cure("give it a type such as `#[ct=\"public * secret -> secret\"]`")
              .cure("`loopc ct --infer` shows the most general type that it has"));
    }
    return signature;
  }

  /** As if the function had no annotations. */
  public static SecuritySignature open(Function function) {
    SignatureReader reader = new SignatureReader(function, false, new Reporter());
    List<Declared> parameters = reader.written.parameters().stream().map(reader::open).toList();
    List<Declared> results = reader.written.results().stream().map(reader::open).toList();
    List<SecurityType> given = results.stream().map(Declared::type).toList();
    return new SecuritySignature(
        parameters, results, given, reader.names, reader.rigid, reader.assumed, false);
  }

  private SecuritySignature read() {
    List<Position> parameters = written.parameters();
    List<Position> results = written.results();
    List<Declared> taken = parameters.stream().map(this::parameter).toList();
    List<Declared> promised = results.stream().map(this::result).toList();
    constraints.forEach(this::assume);
    List<SecurityType> given =
        Streams.zip(results.stream(), promised.stream(), SignatureReader::given).toList();
    boolean isComplete =
        Stream.concat(parameters.stream(), results.stream())
            .allMatch(each -> each.leading().isPresent());
    return new SecuritySignature(taken, promised, given, names, rigid, assumed, isComplete);
  }

  private Declared parameter(Position position) {
    Declared declared = leading(position);
    if (position.leading().map(Claim::isPublic).orElse(true)) {
      return position.all().stream().allMatch(Claim::isPublic)
          ? declared
          : new Declared(declared.address(), Bound.SECRET, MsfRole.DATA);
    }
    if (position.all().stream().anyMatch(Claim::isSecret)) {
      // A level variable keeps its name for the results.
      assumed.add(new Inequality(Bound.SECRET.normal(), declared.content().normal()));
    }
    return declared;
  }

  private Declared result(Position position) {
    Declared declared = leading(position);
    if (position.all().stream().noneMatch(Claim::isPublic)) {
      return declared;
    }
    Level onAllPaths = speculative ? declared.content().speculative() : Level.PUBLIC;
    return new Declared(declared.address(), new Bound(Level.PUBLIC, onAllPaths), declared.role());
  }

  private static SecurityType given(Position result, Declared promised) {
    return result.all().stream().anyMatch(Claim::isSecret)
        ? promised.type().withContent(Bound.SECRET.level())
        : promised.type();
  }

  private Declared leading(Position position) {
    Optional<Claim> claim = position.leading();
    return claim.isPresent() ? declared(claim.get(), position) : open(position);
  }

  private Declared open(Position position) {
    return new Declared(openAddress(position), fresh(""), MsfRole.OPEN);
  }

  private Bound openAddress(Position position) {
    return position.storage().isPointer() ? fresh("") : Bound.PUBLIC;
  }

  private Declared declared(Claim claim, Position position) {
    if (claim.isMsf()) {
      // No caller of an export function has an msf to pass.
      return speculative && function.isExported() && !position.isResult()
          ? open(position)
          : Declared.MSF;
    }
    Optional<Fields> halves =
        claim.term() instanceof Fields fields && fields.has('p', 'v')
            ? Optional.of(fields)
            : Optional.empty();
    boolean isPointer = position.storage().isPointer();
    if (speculative && claim.source() == Source.SCT && halves.isPresent() != isPointer) {
      String need =
          isPointer
              ? "needs a form such as `{ ptr: transient, val: secret }` for the pointer `%s`"
              : "has a `ptr` for `%s`, which is no pointer";
      written.complain(need.formatted(position.variable()));
    }
    Bound address =
        halves
            .filter(each -> speculative)
            .map(each -> bound(each.get('p').orElseThrow(), claim.source(), position))
            .orElseGet(() -> openAddress(position));
    Bound content =
        bound(halves.flatMap(each -> each.get('v')).orElse(claim.term()), claim.source(), position);
    if (speculative && claim.source() == Source.CT && !content.normal().isSecret()) {
      return new Declared(address, new Bound(content.normal(), variable("")), MsfRole.OPEN);
    }
    return new Declared(address, content, MsfRole.DATA);
  }

  private Bound bound(Term term, Source source, Position position) {
    if (term instanceof Name name) {
      return constant(name, source).orElseGet(() -> levelVariable(name, position));
    }
    if (term instanceof Union union && position.isResult()) {
      return Bound.of(
          union.members().stream()
              .map(each -> bound(each, source, position).normal())
              .reduce(Level.PUBLIC, Level::join));
    }
    if (term instanceof Fields fields && fields.has('n', 's')) {
      Level normal = bound(fields.get('n').orElseThrow(), source, position).normal();
      return speculative
          ? new Bound(normal, bound(fields.get('s').orElseThrow(), source, position).speculative())
          : Bound.of(normal);
    }
    written.complain("gives `%s` something that is no level".formatted(position.variable()));
    return fresh("");
  }

  private Optional<Bound> constant(Name name, Source source) {
    return switch (name.text()) {
      case "public" -> Optional.of(Bound.PUBLIC);
      case "secret" -> Optional.of(Bound.SECRET);
      case "transient" ->
          Optional.of(speculative ? Bound.TRANSIENT : Bound.PUBLIC)
              .filter(each -> source != Source.CT);
      default -> Optional.empty();
    };
  }

  /**
   * On a parameter, a name stands for any level, so {@code secert} is as secret as {@code secret}.
   */
  private Bound levelVariable(Name name, Position position) {
    if (!named.containsKey(name.text())) {
      rigid.set(names.size(), !position.isResult());
      named.put(name.text(), fresh(name.text()));
      if (position.isResult()
          && constraints.stream().noneMatch(each -> each.upper().equals(name))) {
        written.complain(
            "gives a result the level `%s`, which no parameter has".formatted(name.text()));
      }
    }
    return named.get(name.text());
  }

  private Bound fresh(String name) {
    Level normal = variable(name);
    return speculative ? new Bound(normal, variable(name)) : Bound.of(normal);
  }

  private Level variable(String name) {
    names.add(name);
    return Level.of(names.size() - 1, Trail.empty());
  }

  private void assume(TypeSyntax.Order order) {
    Bound lower = constrained(order.lower());
    Bound upper = constrained(order.upper());
    assumed.add(new Inequality(lower.normal(), upper.normal()));
    assumed.add(new Inequality(lower.speculative(), upper.speculative()));
  }

  private Bound constrained(Name name) {
    Bound bound = constant(name, Source.SCT).orElse(named.get(name.text()));
    if (bound == null) {
      written.complain("has no level `%s`, which its constraints name".formatted(name.text()));
      return fresh("");
    }
    return bound;
  }
}
