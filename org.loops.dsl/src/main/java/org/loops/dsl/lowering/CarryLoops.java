package org.loops.dsl.lowering;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Lowers a loop so that a carry survives its tests and steps. The carry waits in a register while
 * those run. Where the position moves by 1, that is only around the first test, since the others
 * can leave the flag alone:
 *
 * <pre>
 * save; i = a; if i &lt; b { left = b - i; restore; while { body i = #INC(i); z, left = #DEC(left); } (!z) save; } restore;
 * </pre>
 */
final class CarryLoops {

  private final LoweredBlock out;
  private final Place.Var saved;
  private final List<Statement> save;
  private final List<Statement> restore;

  private CarryLoops(Place.Var carry, LoweredBlock out) {
    this.out = out;
    this.saved = out.register(carry.variable().name() + "_saved", out.pointer());
    Operator add = new Operator.Primitive(Operator.Kind.ADD_WITH_CARRY, out.pointer().bits());
    Expr zero = Expr.word(0, out.pointer());
    this.save =
        out.block(
            code -> {
              code.assign(saved, zero);
              code.operate(
                  List.of(new Place.Discard(Type.BOOL, out.span()), saved),
                  add,
                  saved,
                  zero,
                  carry);
            });
    this.restore =
        out.block(
            code -> {
              // With the mask, a proof need only know the lowest bit.
              code.update(saved, BinaryOp.AND, Expr.word(1, out.pointer()));
              code.operate(
                  List.of(carry, saved),
                  add,
                  saved,
                  Expr.word(-1, out.pointer()),
                  new Expr.Truth(false));
            });
  }

  /** {@code plainly} lowers a loop with no regard for flags. */
  static void lower(
      ForLoop loop,
      Carries.Crossing crossing,
      BiConsumer<ForLoop, LoweredBlock> plainly,
      LoweredBlock out) {
    CarryLoops own = new CarryLoops(crossing.carry(), out);
    own.save(out);
    if (crossing.isUsed()) {
      ForLoop wrapped =
          loop.withBody(
              Stream.of(own.restore, loop.body(), own.save).flatMap(List::stream).toList());
      List<Statement> lowered = out.block(code -> plainly.accept(wrapped, code));
      boolean countsBesideCarry =
          out.target().instructionFor(Idiom.DECREMENT, out.pointer().bits()).isPresent();
      out.addAll(countsBesideCarry ? own.withoutTests(lowered) : lowered);
    } else {
      out.onExit(code -> plainly.accept(loop, code), own::restore);
    }
    own.restore(out);
  }

  private void save(LoweredBlock code) {
    code.lower(save);
  }

  private void restore(LoweredBlock code) {
    code.lower(restore);
  }

  private List<Statement> withoutTests(List<Statement> block) {
    List<Statement> done = new ArrayList<>();
    for (Statement statement : block) {
      if (statement instanceof Statement.While loop) {
        done.addAll(countingDown(loop).orElse(List.of(loop)));
      } else {
        done.add(statement.withBlocks(this::withoutTests));
      }
    }
    return done;
  }

  /**
   * The loop with a count that goes down to 0, if all that it adds to its body spares the carry.
   */
  private Optional<List<Statement>> countingDown(Statement.While loop) {
    List<Statement> iteration =
        Stream.concat(loop.before().stream(), loop.body().stream()).toList();
    int start = Collections.indexOfSubList(iteration, restore);
    int end = Collections.lastIndexOfSubList(iteration, save);
    Optional<Statement> step =
        iteration.stream()
            .skip(end + 1L)
            .filter(
                each ->
                    loop.counter().filter(each.effects().writes()::contains).isPresent()
                        && stride(each) != 0)
            .findAny();
    if (start < 0
        || step.isEmpty()
        || !(loop.condition() instanceof Expr.Binary test)
        || !Stream.concat(
                iteration.stream().limit(start), iteration.stream().skip((long) end + save.size()))
            .allMatch(each -> stride(each) != 0 || isMove(each))) {
      return Optional.empty();
    }
    Type.Word plain = Type.Word.of(((Type.Word) test.operandType()).bits());
    boolean ascends = stride(step.get()) > 0;
    boolean testsFirst = loop.before().isEmpty();
    Place.Var left = out.register(loop.counter().orElseThrow().name() + "_left", plain);
    Place.Var isLast = out.register("last", Type.BOOL);
    List<Statement> before =
        out.block(
            code -> {
              addOwn(iteration.subList(0, start), code);
              code.addAll(iteration.subList(start + restore.size(), end));
              addOwn(
                  iteration.subList(
                      end + save.size(), testsFirst ? iteration.size() : loop.before().size()),
                  code);
              count(left, -1, isLast, code);
            });
    List<Statement> between = out.block(code -> addOwn(testsFirst ? List.of() : loop.body(), code));
    Consumer<LoweredBlock> whole =
        code -> {
          code.assign(left, Values.as(plain, ascends ? test.right() : test.left()));
          code.update(
              left, BinaryOp.SUBTRACT, Values.as(plain, ascends ? test.left() : test.right()));
          if (!testsFirst && loop.body().contains(step.get())) {
            code.update(left, BinaryOp.ADD, Expr.word(1, plain));
          }
          restore(code);
          code.add(loop.with(before, Expr.not(isLast), between));
          save(code);
        };
    return Optional.of(
        out.block(code -> code.when(testsFirst ? test : new Expr.Truth(true), whole)));
  }

  private static boolean isMove(Statement statement) {
    return statement instanceof Statement.Assign move && move.value() instanceof Place;
  }

  /** 1 or -1, if the statement adds that to a variable, and otherwise 0. */
  private static int stride(Statement statement) {
    if (statement instanceof Statement.Assign step
        && step.value() instanceof Expr.Binary sum
        && sum.left().equals(step.target())
        && sum.right() instanceof Expr.Constant amount
        && amount.value().equals(BigInteger.ONE)) {
      return sum.op() == BinaryOp.ADD ? 1 : sum.op() == BinaryOp.SUBTRACT ? -1 : 0;
    }
    return 0;
  }

  private void addOwn(List<Statement> own, LoweredBlock code) {
    for (Statement statement : own) {
      if (stride(statement) == 0) {
        code.add(statement);
        continue;
      }
      Place variable = statement.targets().get(0);
      Type.Word plain = Type.Word.of(((Type.Word) variable.type()).bits());
      Place bits =
          variable.type().equals(plain) ? variable : code.hold("bits", Values.as(plain, variable));
      count(bits, stride(statement), new Place.Discard(Type.BOOL, out.span()), code);
      if (!bits.equals(variable)) {
        code.assign(variable, Values.as(variable.type(), bits));
      }
    }
  }

  private static void count(Place word, int stride, Place isZero, LoweredBlock code) {
    code.withFlag(
        stride > 0 ? Idiom.INCREMENT : Idiom.DECREMENT, word, Flag.Role.ZERO, isZero, word);
  }
}
