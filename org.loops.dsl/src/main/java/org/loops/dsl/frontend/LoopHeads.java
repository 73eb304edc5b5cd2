package org.loops.dsl.frontend;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.CellsDomain;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.DomainSyntax;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.ListDomain;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.RangeDomain;
import org.loops.dsl.syntax.ast.SpillClause;

/**
 * What stands between a {@code for} and its body. Each method gives the loop with an empty body.
 */
final class LoopHeads {
  private final Context context;
  private final Conversions conversions;
  private final PlaceReader placeReader;
  private final ExpressionReader expressions;

  /** The words of the enclosing unrolled loops, which are constants in each copy. */
  private final Deque<Variable> constants = new ArrayDeque<>();

  LoopHeads(
      Context context,
      Conversions conversions,
      PlaceReader placeReader,
      ExpressionReader expressions) {
    this.context = context;
    this.conversions = conversions;
    this.placeReader = placeReader;
    this.expressions = expressions;
  }

  <T> T withConstants(List<Place.Var> words, Supplier<T> work) {
    words.forEach(word -> constants.push(word.variable()));
    try {
      return work.get();
    } finally {
      words.forEach(word -> constants.pop());
    }
  }

  static boolean canCount(Type type) {
    return type instanceof Type.Int || (type instanceof Type.Word word && word.bits() <= Long.SIZE);
  }

  CountedLoop counted(CountedStep step, Site site) {
    Place.Var counter = counter(step.getCounter(), "the counter of a loop");
    boolean unrolled = site.has(KnownAnnotation.INLINE) || counter.type() instanceof Type.Int;
    Expr start = end("start", step.getStart(), counter, unrolled);
    Expr bound = end("bound", step.getBound(), counter, unrolled);
    Expr stride = step.getStep() == null ? Expr.integer(1) : step(step.getStep(), counter);
    Optional<Spill> spill =
        Optional.ofNullable(step.getSpill())
            .flatMap(clause -> context.attempt(() -> spill(clause, counter.variable(), unrolled)));
    if (counter.type() instanceof Type.Word) {
      requireSteady(
          "the bound",
          bound,
          Stream.concat(Stream.of(counter), spill.flatMap(Spill::slot).stream()).toList());
    }
    return new CountedLoop(counter, start, bound, stride, step.isDown(), spill, List.of(), site);
  }

  private Place.Var counter(Name name, String role) {
    Place.Var counter = placeReader.writableVariable(name);
    Variable variable = counter.variable();
    boolean inRegisterOrStack =
        (variable.storage() == Storage.REG || variable.storage() == Storage.STACK)
            && !variable.isMmx();
    if (!canCount(counter.type()) || !(inRegisterOrStack || counter.type() instanceof Type.Int)) {
      String message =
          "%s is an `inline int`, or a `reg` or `stack` word of up to 64 bits".formatted(role);
      throw new Refusal(
          context
              .error(
                  canCount(counter.type()) ? Code.WRONG_STORAGE : Code.TYPE_MISMATCH, name, message)
              .label(
                  variable.declaration(), "declared as `%s`".formatted(Symbol.detailOf(variable))));
    }
    return counter;
  }

  /** One end of a loop, at the type of its counter. After an error the loop goes on with 0. */
  private Expr end(String role, Expression written, Place.Var counter, boolean unrolled) {
    Typed value = expressions.typed(written);
    if (counter.type() instanceof Type.Word word) {
      Optional<BigInteger> number = Globals.known(value.expr()).map(Globals::number);
      if (number.isPresent() && !Conversions.holds(word, number.get())) {
        String message =
            "the %s of this loop is %s, which does not fit `%s`"
                .formatted(role, number.get(), word);
        context.report(
            context
                .error(Code.BAD_BOUND, written, message)
                .label(
                    counter.variable().declaration(),
                    "`%s` holds %s to %s".formatted(counter.variable(), word.min(), word.max()))
                .cure("give `%s` a type that holds the %s".formatted(counter.variable(), role)));
        return Expr.word(0, word);
      }
      if (unrolled && isRunTime(value.expr())) {
        context.report(
            context
                .error(
                    Code.CANNOT_UNROLL,
                    written,
                    "this loop is unrolled, so its %s must be known at compile time"
                        .formatted(role))
                .cure("remove `#inline` to get a run-time loop"));
      }
    }
    return conversions.to(counter.type(), value);
  }

  private Expr step(Expression written, Place.Var counter) {
    Expr step = expressions.as(Type.INT, written);
    Optional<BigInteger> number = Globals.known(step).map(Expr.Constant::value);
    if (isRunTime(step)) {
      context.report(
          context
              .error(Code.BAD_STEP, written, "the step of a loop must be known at compile time")
              .cure("a `while` loop can step by a run-time value"));
    } else if (number.isPresent() && number.get().signum() <= 0) {
      Diagnostic error =
          context.error(
              Code.BAD_STEP,
              written,
              "the step of a loop must be positive, but this is " + number.get());
      context.report(
          number.get().signum() < 0
              ? error.cure("`downto` counts down, also with a positive step")
              : error);
    } else if (number.isPresent()
        && counter.type() instanceof Type.Word word
        && !Conversions.holds(word, number.get())) {
      context.report(
          context.error(
              Code.BAD_STEP,
              written,
              "the step of this loop is %s, which does not fit `%s`"
                  .formatted(number.get(), word)));
    }
    return step;
  }

  /** Whether no inlining or unrolling can make the value known. */
  private boolean isRunTime(Expr value) {
    return value.contains(
        part ->
            part instanceof Place.Memory
                || (part instanceof Place.Named named
                    && named.variable().storage() != Storage.INLINE
                    && named.variable().storage() != Storage.GLOBAL
                    && !(named.type() instanceof Type.Int)
                    && !constants.contains(named.variable())));
  }

  /** A value that must not change while the loop runs may not read what the loop itself writes. */
  private void requireSteady(String role, Expr value, List<Place.Var> written) {
    if (value instanceof Place.Memory memory) {
      context.report(
          Diagnostic.of(
                  Code.BAD_BOUND,
                  memory.span(),
                  "%s of a loop cannot read raw memory, which the body might write".formatted(role))
              .cure("load it into a variable before the loop"));
    } else if (value instanceof Place.Named read
        && written.stream().anyMatch(place -> place.variable() == read.variable())) {
      context.report(
          Diagnostic.of(
                  Code.BAD_BOUND,
                  read.span(),
                  "%s of a loop cannot name `%s`, which the loop changes"
                      .formatted(role, read.variable()))
              .cure("compute it into another variable before the loop"));
    } else {
      value.operands().forEach(operand -> requireSteady(role, operand, written));
    }
  }

  private Spill spill(SpillClause clause, Variable position, boolean unrolled) {
    Optional<Place.Var> slot =
        Optional.ofNullable(clause.getSlot()).map(placeReader::writableVariable);
    Span span = context.span(clause);
    if (unrolled || position.storage() != Storage.REG) {
      String reason =
          unrolled
              ? "this loop is unrolled, so it has no counter to spill"
              : "`%s` is on the stack already".formatted(position);
      throw new Refusal(
          Diagnostic.of(Code.BAD_SPILL_CLAUSE, span, reason)
              .cure("remove the clause")
              .fix(Fix.replace("Remove the clause", span, "")));
    }
    slot.ifPresent(place -> checkSlot(place, (Type.Word) position.type()));
    return new Spill(slot, span);
  }

  private static void checkSlot(Place.Var slot, Type.Word type) {
    Variable variable = slot.variable();
    boolean mmxWillDo = type.bits() >= Integer.SIZE;
    boolean offRegisters =
        variable.storage() == Storage.STACK
            || (mmxWillDo && variable.storage() == Storage.REG && variable.isMmx());
    if (!offRegisters || !variable.type().equals(type)) {
      String message =
          "the slot of this loop must be a `stack %s`%s"
              .formatted(type, mmxWillDo ? " or an `#[mmx] reg %s`".formatted(type) : "");
      throw new Refusal(
          Diagnostic.of(Code.BAD_SPILL_CLAUSE, slot.span(), message)
              .label(
                  variable.declaration(), "declared as `%s`".formatted(Symbol.detailOf(variable)))
              .cure("with `[spill]` the compiler makes the slot"));
    }
  }

  ForEach each(
      Optional<Name> indexName,
      Name elementName,
      DomainSyntax syntax,
      Optional<SpillClause> clause,
      Site site) {
    Optional<Place.Var> index = indexName.map(name -> counter(name, "the index of a loop"));
    Place.Var element =
        syntax instanceof RangeDomain
            ? counter(elementName, "the element of a range")
            : element(elementName);
    if (index.isPresent() && index.get().variable() == element.variable()) {
      throw context.refusal(
          Code.DUPLICATE_NAME,
          elementName,
          "`%s` cannot be both the index and the element".formatted(element.variable()));
    }
    Domain domain = domain(syntax, element, site.has(KnownAnnotation.INLINE));
    boolean unrolled =
        new ForEach(index, element, domain, Optional.empty(), List.of(), site).isUnrolled();
    Variable position =
        domain instanceof Domain.Range
            ? element.variable()
            : index
                .map(Place.Var::variable)
                .orElseGet(
                    () -> Variable.of("the position", Type.Word.U64, Storage.REG, site.span()));
    Optional<Spill> spill =
        clause.flatMap(written -> context.attempt(() -> spill(written, position, unrolled)));
    ForEach loop = new ForEach(index, element, domain, spill, List.of(), site);
    List<Place.Var> written = loop.targets().stream().map(Place.Var.class::cast).toList();
    if (written.stream().map(Place.Var::variable).distinct().count() < written.size()) {
      throw context.refusal(
          Code.BAD_SPILL_CLAUSE,
          clause.orElseThrow(),
          "the slot cannot be the index or the element of its loop");
    }
    if (domain instanceof Domain.Range range) {
      requireSteady("the last value", range.high(), written);
    } else if (domain instanceof Domain.Cells cells && cells.array() instanceof Place.Slice slice) {
      requireSteady("the slice", slice.index(), written);
    }
    return loop;
  }

  private Place.Var element(Name name) {
    Place.Var element = placeReader.writableVariable(name);
    Storage storage = element.variable().storage();
    boolean word =
        element.type() instanceof Type.Word && (storage == Storage.REG || storage == Storage.STACK);
    if (!word && !(element.type() instanceof Type.Int)) {
      throw new Refusal(
          context
              .error(
                  Code.TYPE_MISMATCH,
                  name,
                  "the element of a loop is an `inline int`, or a `reg` or `stack` word")
              .label(
                  element.variable().declaration(),
                  "declared as `%s`".formatted(Symbol.detailOf(element.variable()))));
    }
    return element;
  }

  private Domain domain(DomainSyntax syntax, Place.Var element, boolean inline) {
    if (syntax instanceof ListDomain list) {
      return new Domain.Listed(
          list.getElements().stream().map(item -> expressions.as(element.type(), item)).toList());
    }
    if (syntax instanceof RangeDomain range) {
      List<Expression> starts = range.getStart().getElements();
      if (starts.size() > 1) {
        throw context.refusal(Code.BAD_DOMAIN, syntax, "a domain is a list or a range, not both");
      }
      return new Domain.Range(
          end("first value", starts.get(0), element, inline),
          end("last value", range.getHigh(), element, inline));
    }
    Typed array = expressions.typed(((CellsDomain) syntax).getArray());
    if (!(array.type() instanceof Type.Array type)) {
      throw new Refusal(
          context
              .error(
                  Code.BAD_DOMAIN,
                  syntax,
                  "%s is `%s`, which has no elements".formatted(array.subject(), array.type()))
              .cure("a loop runs over an array, a slice, a range `(lo..hi)` or a list `(a, b)`"));
    }
    if (element.type() instanceof Type.Word && !Conversions.fits(type.element(), element.type())) {
      String message =
          "`%s` is `%s`, but the cells of %s are `%s`"
              .formatted(element.variable(), element.type(), array.subject(), type.element());
      throw new Refusal(
          Diagnostic.of(Code.TYPE_MISMATCH, element.span(), message)
              .cure("declare `%s` as `%s`".formatted(element.variable(), type.element())));
    }
    return new Domain.Cells(array.expr());
  }
}
