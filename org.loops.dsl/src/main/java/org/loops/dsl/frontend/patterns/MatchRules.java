package org.loops.dsl.frontend.patterns;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.loops.LoopReader;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.Limits;

/** What a match may write, given what it reads. No rule here depends on a width. */
final class MatchRules {
  private MatchRules() {}

  /** The template gives the spans of the runs, and {@code source} is the span of the right side. */
  static void check(BitMatch match, PatternTemplate template, Span source) {
    if (match.sourceParts().stream()
        .anyMatch(part -> part.contains(Quantified.class::isInstance))) {
      throw LoopReader.misplacedQuantifier(source);
    }
    if (match.runs().size() > Limits.PATTERN_RUNS) {
      throw Limits.exceeded(match.site().span(), "this pattern", Limits.PATTERN_RUNS, "runs");
    }
    List<Place> rest =
        match.rest().map(end -> List.of(end.address(), end.length())).orElse(List.of());
    List<Place> items = match.targets().stream().filter(each -> !rest.contains(each)).toList();
    Set<Variable> named = new HashSet<>();
    match.sourceParts().forEach(part -> part.forEachVariable(named::add));
    items.forEach(item -> checkItem((Place.Named) item, match, named, source));
    for (int run = 0; run < match.runs().size(); run++) {
      requireLength(match, "a run of bytes", template.runs().get(run).span(), source);
      checkRunLength(match.runs().get(run).length(), match.fieldsOf(run), items);
    }
    match.rest().ifPresent(end -> checkRest(end, match, source));
  }

  private static void checkItem(
      Place.Named item, BitMatch match, Set<Variable> named, Span source) {
    Variable variable = item.variable();
    if (named.contains(variable)) {
      throw refusal(
              item.span(),
              "`%s` cannot receive bits, because the source names it".formatted(variable))
          .label(source, "the source")
          .cure("match into another variable");
    }
    if (item.type() instanceof Type.Array && !isArrayInMemory(match.source())) {
      String message =
          "`%s` would become a slice of the source, which is no array in memory"
              .formatted(variable);
      throw refusal(item.span(), message).label(source, "the source");
    }
  }

  private static boolean isArrayInMemory(BitMatch.Source source) {
    return source instanceof BitMatch.Whole whole
        && whole.value() instanceof Place.Named array
        && array.type() instanceof Type.Array
        && !array.variable().isRegisterArray();
  }

  private static Expr requireLength(BitMatch match, String what, Span at, Span source) {
    if (match.source() instanceof BitMatch.Raw raw && raw.length().isPresent()) {
      return raw.length().get();
    }
    throw refusal(at, what + " needs a source `[address : length]`, in a condition")
        .label(source, "the source");
  }

  /**
   * A run's length is computed before any item is set, so it may name only an earlier field, and
   * only one that no other item can alias.
   */
  private static void checkRunLength(Expr length, List<Place> fields, List<Place> items) {
    if (length instanceof Place.Named read) {
      List<Place> namesakes =
          items.stream()
              .filter(item -> ((Place.Named) item).variable() == read.variable())
              .toList();
      boolean isField = fields.contains(read);
      if (!namesakes.isEmpty() && !isField) {
        throw refusal(
                read.span(), "the length of a run can name a field only if that comes before it")
            .label(namesakes.get(0).span(), "`%s` is set here".formatted(read.variable()));
      }
      if (isField
          && read instanceof Place.Element cell
          && (namesakes.size() > 1 || !Values.isStatic(cell.index()))) {
        throw refusal(read.span(), "another item may be this cell too, so it cannot give a length")
            .cure("match the length into a variable");
      }
    }
    length.operands().forEach(operand -> checkRunLength(operand, fields, items));
  }

  private static void checkRest(BitMatch.Rest rest, BitMatch match, Span source) {
    Expr length = requireLength(match, "a rest with a name", rest.address().span(), source);
    Type.Word needed = (Type.Word) length.type();
    if (((Type.Word) rest.length().type()).bits() < needed.bits()) {
      String message =
          "%s is `%s`, but the length of the source is `%s`"
              .formatted(Typed.of(rest.length()).subject(), rest.length().type(), needed);
      throw new Refusal(Code.TYPE_MISMATCH, rest.length().span(), message);
    }
  }

  private static Refusal refusal(Span span, String message) {
    return new Refusal(Code.BAD_SEGMENT, span, message);
  }
}
