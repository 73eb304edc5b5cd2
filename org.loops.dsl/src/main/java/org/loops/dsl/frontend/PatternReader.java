package org.loops.dsl.frontend;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.PatternStep;
import org.loops.dsl.syntax.ast.PatternTest;
import org.loops.dsl.syntax.ast.Subscript;

/** Types a match or a construction, and checks its pattern against the other side. */
final class PatternReader {
  private final Context context;
  private final Conversions conversions;
  private final ConstantReader constants;
  private final PlaceReader placeReader;
  private final ExpressionReader expressions;

  PatternReader(
      Context context,
      Conversions conversions,
      ConstantReader constants,
      PlaceReader placeReader,
      ExpressionReader expressions) {
    this.context = context;
    this.conversions = conversions;
    this.constants = constants;
    this.placeReader = placeReader;
    this.expressions = expressions;
  }

  /** {@code #bits_msb(...) = source;} */
  Statement match(PatternStep step, Site site) {
    BitLayout pattern =
        new Segments(context, conversions, constants, placeReader, expressions, Segments.Use.MATCH)
            .read(step.getPattern());
    return match(pattern, step.getSource(), Optional.empty(), site);
  }

  /** {@code if #bits_msb(...) = source { then } else { otherwise }} */
  Statement test(PatternTest test, List<Statement> then, List<Statement> otherwise, Site site) {
    BitLayout pattern =
        new Segments(context, conversions, constants, placeReader, expressions, Segments.Use.TEST)
            .read(test.getPattern());
    return match(
        pattern, test.getSource(), Optional.of(new BitMatch.Branches(then, otherwise)), site);
  }

  /** {@code destination = #bits_msb(...);}, where the destination may be {@code [address]}. */
  Statement construction(Expression destination, BitPattern syntax, Site site) {
    Optional<Subscript> raw = rawBytes(destination);
    if (raw.isEmpty()) {
      return construction(placeReader.target(destination), syntax, site);
    }
    refuseLength(raw.get());
    Place.Memory first =
        new Place.Memory(address(raw.get()), Type.Word.U8, false, context.span(destination));
    BitLayout pattern =
        new Segments(
                context,
                conversions,
                constants,
                placeReader,
                expressions,
                Segments.Use.CONSTRUCTION)
            .read(syntax);
    requireWholeBytes(pattern, first.span());
    return new BitBuild(first, true, pattern, site);
  }

  /** Also {@code reg u32 x = #bits_msb(...);} */
  Statement construction(Place destination, BitPattern syntax, Site site) {
    BitLayout pattern =
        new Segments(
                context,
                conversions,
                constants,
                placeReader,
                expressions,
                Segments.Use.CONSTRUCTION)
            .read(syntax);
    if (destination instanceof Place.Discard) {
      throw new Refusal(
          Diagnostic.of(
              Code.TYPE_MISMATCH,
              destination.span(),
              "a construction needs a destination, and `_` has no size"));
    }
    if (destination instanceof Place.Named named) {
      Segments.requireRunTimeStorage(named);
      if (named.type() instanceof Type.Array) {
        PlaceReader.requireWritableThrough(named);
      }
    }
    requireSize(pattern, Typed.of(destination), "destination");
    return new BitBuild(destination, false, pattern, site);
  }

  private Statement match(
      BitLayout pattern, Expression written, Optional<BitMatch.Branches> branches, Site site) {
    Span span = context.span(written);
    BitMatch match =
        new BitMatch(pattern, source(pattern, written, branches.isPresent()), branches, site);
    Set<Variable> named = new HashSet<>();
    for (Expr input : match.inputs()) {
      if (input.contains(Quantified.class::isInstance)) {
        throw LoopReader.misplacedQuantifier(span);
      }
      input.forEachVariable(named::add);
    }
    for (Place target : match.targets()) {
      Variable variable = ((Place.Named) target).variable();
      if (named.contains(variable)) {
        throw new Refusal(
            Diagnostic.of(
                    Code.BAD_SEGMENT,
                    target.span(),
                    "`%s` cannot receive bits, because the source names it".formatted(variable))
                .label(span, "the source")
                .cure("match into another variable"));
      }
      if (target.type() instanceof Type.Array && !isArrayInMemory(match.source())) {
        throw new Refusal(
            Diagnostic.of(
                    Code.BAD_SEGMENT,
                    target.span(),
                    "`%s` would become a slice of the source, which is no array in memory"
                        .formatted(variable))
                .label(span, "the source"));
      }
    }
    return match;
  }

  private BitMatch.Source source(BitLayout pattern, Expression written, boolean tested) {
    Optional<Subscript> raw = rawBytes(written);
    if (raw.isEmpty()) {
      Typed value = expressions.typed(written);
      requireSize(pattern, value, "source");
      return new BitMatch.Whole(value.expr());
    }
    if (!tested) {
      refuseLength(raw.get());
    }
    requireWholeBytes(pattern, context.span(written));
    return new BitMatch.Raw(
        address(raw.get()), Optional.ofNullable(raw.get().getLength()).map(this::length));
  }

  /** {@code [address]} without a type stands for as many bytes as the pattern has. */
  private static Optional<Subscript> rawBytes(Expression written) {
    return ExpressionReader.unwrapped(written) instanceof MemoryAccess access
            && access.getOlderView() == null
            && access.getSubscript().getView() == null
            && access.getSubscript().getSlot() == null
        ? Optional.of(access.getSubscript())
        : Optional.empty();
  }

  private Expr address(Subscript bytes) {
    return expressions.as(Type.Word.U64, bytes.getIndex());
  }

  private Expr length(Expression written) {
    Typed length = expressions.typed(written);
    boolean comparable = length.type() instanceof Type.Word word && word.bits() <= Long.SIZE;
    return comparable ? length.expr() : conversions.to(Type.Word.U64, length);
  }

  private void refuseLength(Subscript bytes) {
    if (bytes.getLength() != null) {
      throw new Refusal(
          context
              .error(
                  Code.BAD_SEGMENT,
                  bytes.getLength(),
                  "a length is tested at run time, so only the source of a match in an `if` can"
                      + " have one")
              .cure("write `[address]` for exactly the pattern's bytes"));
    }
  }

  private static boolean isArrayInMemory(BitMatch.Source source) {
    return source instanceof BitMatch.Whole whole
        && whole.value() instanceof Place.Named array
        && array.type() instanceof Type.Array
        && !array.variable().isRegisterArray();
  }

  private static void requireWholeBytes(BitLayout pattern, Span span) {
    if (pattern.bits() % 8 != 0 && !pattern.open()) {
      String message =
          "the pattern has %s, but memory comes in whole bytes: %d bits"
              .formatted(Wording.count(pattern.bits(), "bit"), 8 * pattern.bytes());
      throw new Refusal(Diagnostic.of(Code.PATTERN_SIZE, span, message));
    }
  }

  private static void requireSize(BitLayout pattern, Typed other, String role) {
    long bits =
        Segments.bitsOf(other)
            .orElseThrow(
                () ->
                    new Refusal(
                        Diagnostic.of(
                            Code.TYPE_MISMATCH,
                            other.span(),
                            "the %s of a pattern is a word or an array, but %s is `%s`"
                                .formatted(role, other.subject(), other.type()))));
    if (pattern.open() ? bits < pattern.bits() : bits != pattern.bits()) {
      Diagnostic error =
          Diagnostic.of(
              Code.PATTERN_SIZE,
              other.span(),
              "the pattern has %s, but the %s has %d"
                  .formatted(Wording.count(pattern.bits(), "bit"), role, bits));
      long missing = bits - pattern.bits();
      String padding =
          role.equals("source")
              ? "end the pattern with `...`, or skip bits with `_:%d`"
              : "fill the rest with `0:%d`";
      throw new Refusal(missing > 0 ? error.cure(padding.formatted(missing)) : error);
    }
  }
}
