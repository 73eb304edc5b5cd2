package org.loops.dsl.checks.secrets.signatures;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Arrow;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Fields;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Malformed;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Name;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Term;
import org.loops.dsl.checks.secrets.signatures.TypeSyntax.Union;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Collects what a function's annotations claim of each parameter and result: {@code #[ct]}, {@code
 * #[sct]} and the variable's own. The type for the mode of the check leads, or the other one if
 * that stands alone. So under {@code --sct}, {@code #[sct]} gives an export function its type, but
 * what its {@code #[ct]} calls secret is secret too.
 */
public final class WrittenTypes {
  /** Where a claim is written, which decides what its words mean. */
  enum Source {
    /** It may say `_`, and is silent on misspeculation. */
    CT,
    /** It may say `transient` and `msf`, and tells a pointer from its cells. */
    SCT,
    /** As {@link #SCT}, but only of the cells. */
    VARIABLE
  }

  /** One annotation's level for one position. */
  record Claim(Term term, Source source) {
    boolean isMsf() {
      return source != Source.CT && term.equals(new Name("msf"));
    }

    boolean isPublic() {
      return isMsf()
          || normal().equals(new Name("public"))
          || (source != Source.CT && normal().equals(new Name("transient")));
    }

    boolean isSecret() {
      return normal().equals(SECRET);
    }

    /** The level of the value on the paths that the program really takes. */
    private Term normal() {
      return field(field(term, 'v'), 'n');
    }

    private static Term field(Term term, char key) {
      return term instanceof Fields fields ? fields.get(key).orElse(term) : term;
    }
  }

  /**
   * A parameter or a result.
   *
   * @param leading the claim that gives it its type
   * @param all the claims that must hold of it
   */
  public record Position(
      Variable variable,
      Storage storage,
      boolean isResult,
      Optional<Claim> leading,
      List<Claim> all) {}

  private static final Name SECRET = new Name("secret");

  private final Function function;
  private final boolean speculative;
  private final Reporter reporter;
  private final Source leader;
  private final Optional<Arrow> ct;
  private final Optional<Arrow> sct;
  private boolean hasMistake;

  public WrittenTypes(Function function, boolean speculative, Reporter reporter) {
    this.function = function;
    this.speculative = speculative;
    this.reporter = reporter;
    ct = arrow(KnownAnnotation.CT);
    sct = arrow(KnownAnnotation.SCT);
    leader = sct.isPresent() && (speculative || ct.isEmpty()) ? Source.SCT : Source.CT;
  }

  public List<Position> parameters() {
    List<Position> all = new ArrayList<>();
    for (Variable each : function.parameters()) {
      all.add(position(each, each.storage(), each.annotations(), false, all.size()));
    }
    return all;
  }

  public List<Position> results() {
    List<Position> all = new ArrayList<>();
    for (Function.Result each : function.results()) {
      Variable variable = each.value().variable();
      all.add(position(variable, each.storage(), each.annotations(), true, all.size()));
    }
    return all;
  }

  /** These order the level variables of {@code #[sct]}. */
  List<TypeSyntax.Order> constraints() {
    List<TypeSyntax.Order> orders = new ArrayList<>();
    for (Annotations.Annotation each : function.site().annotations().all()) {
      if ((leader == Source.SCT || ct.isEmpty())
          && each.is(KnownAnnotation.CONSTRAINTS)
          && each.value() instanceof Annotations.Text text) {
        parsed(text.value(), TypeSyntax::orders).ifPresent(orders::addAll);
      }
    }
    return orders;
  }

  public boolean hasMistake() {
    return hasMistake;
  }

  void complain(String predicate) {
    hasMistake = true;
    report(Code.BAD_SECURITY_TYPE, predicate);
  }

  /** Only an export function is held to both types. For any other, its calls are checked. */
  private Position position(
      Variable variable, Storage storage, Annotations annotations, boolean isResult, int index) {
    Optional<Claim> own = ownClaim(annotations);
    Optional<Claim> inType = claim(leader, isResult, index);
    List<Claim> all = new ArrayList<>();
    own.ifPresent(all::add);
    inType.ifPresent(all::add);
    if (function.isExported()) {
      claim(leader == Source.CT ? Source.SCT : Source.CT, isResult, index).ifPresent(all::add);
    }
    Optional<Claim> leading =
        speculative && leader == Source.SCT ? inType.or(() -> own) : own.or(() -> inType);
    return new Position(variable, storage, isResult, leading, all);
  }

  private Optional<Claim> claim(Source type, boolean isResult, int index) {
    List<Term> terms =
        (type == Source.CT ? ct : sct)
            .map(isResult ? Arrow::results : Arrow::parameters)
            .orElse(List.of());
    if (index >= terms.size()) {
      return terms.isEmpty() || !function.isExported()
          ? Optional.empty()
          : Optional.of(new Claim(SECRET, Source.VARIABLE));
    }
    return Optional.of(new Claim(terms.get(index), type))
        .filter(each -> type == Source.SCT || !each.term().equals(new Name("_")));
  }

  private Optional<Claim> ownClaim(Annotations annotations) {
    for (KnownAnnotation level :
        List.of(KnownAnnotation.SECRET, KnownAnnotation.PUBLIC, KnownAnnotation.TRANSIENT)) {
      if (annotations.has(level)) {
        return Optional.of(new Claim(new Name(level.toString()), Source.VARIABLE));
      }
    }
    if (speculative && annotations.has(KnownAnnotation.MSF)) {
      return Optional.of(new Claim(new Name("msf"), Source.VARIABLE));
    }
    return annotations
        .members(KnownAnnotation.POLYMORPHIC)
        .<Term>map(
            group -> new Union(group.all().stream().map(each -> new Name(each.name())).toList()))
        .or(() -> annotations.text(KnownAnnotation.POLYMORPHIC).map(Name::new))
        .map(term -> new Claim(term, Source.CT));
  }

  private Optional<Arrow> arrow(KnownAnnotation kind) {
    Optional<String> written = function.site().annotations().text(kind);
    return written
        .flatMap(text -> parsed(text, TypeSyntax::arrow))
        .filter(type -> fits(type, kind));
  }

  private boolean fits(Arrow arrow, KnownAnnotation kind) {
    List<Term> listed = arrow.parameters();
    if (arrow.results().size() != function.results().size()) {
      complain(miscount("result", arrow.results(), function.returned()));
      return false;
    }
    if (listed.size() == function.parameters().size()) {
      return true;
    }
    String miscount = miscount("parameter", listed, function.parameters());
    if (kind == KnownAnnotation.SCT && mayStopShort(listed)) {
      String rest = function.isExported() ? "secret" : "inferred";
      report(Code.SECURITY_TYPE_IGNORED, miscount + ", so the rest are " + rest);
      return true;
    }
    complain(miscount);
    return false;
  }

  /**
   * jasmin-ct takes such a type, and existing programs have them. It hides no secret if the calls
   * are checked, or if the list ends in secrets.
   */
  private boolean mayStopShort(List<Term> listed) {
    return !listed.isEmpty()
        && listed.size() < function.parameters().size()
        && (!function.isExported() || listed.get(listed.size() - 1).equals(SECRET));
  }

  private static String miscount(String what, List<Term> listed, List<Variable> actual) {
    String noun = listed.size() == 1 ? what : what + "s";
    boolean isSplit = actual.stream().anyMatch(each -> each.name().endsWith("]"));
    return "has %d %s, but the function has %d".formatted(listed.size(), noun, actual.size())
        + (isSplit ? " once its register arrays are taken apart" : "");
  }

  private <T> Optional<T> parsed(String text, java.util.function.Function<String, T> parser) {
    try {
      return Optional.of(parser.apply(text));
    } catch (Malformed mistake) {
      complain("is malformed: " + mistake.getMessage());
      return Optional.empty();
    }
  }

  private void report(Code code, String predicate) {
    String message = "the security type of `%s` %s".formatted(function.name(), predicate);
    reporter.report(function.site().diagnostic(code, message));
  }
}
