package org.loops.dsl.plain.loadstore;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * Spells out the primitives that jasminc lacks on these processors: those on narrow words, some
 * copies, the subtraction with a borrow and, unless bools stay in the flags, the addition with a
 * carry.
 */
record MissingPrimitives(boolean hasFlags) implements Rewriter {
  private static final Expr NO_CARRY = new Expr.Truth(false);

  static boolean carries(Statement statement) {
    return statement.is(Operator.Kind.ADD_WITH_CARRY)
        || statement.is(Operator.Kind.SUBTRACT_WITH_BORROW);
  }

  /** Whether it is the one kind of carry operation that a processor with flags has. */
  static boolean isAddition(Statement statement) {
    return statement.is(Operator.Kind.ADD_WITH_CARRY)
        && ((Operator.Primitive) ((Statement.Operation) statement).operator()).bits()
            == Integer.SIZE
        && (statement.inputs().get(2) instanceof Place.Var
            || statement.inputs().get(2).equals(NO_CARRY));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (!(statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Primitive primitive)) {
      out.add(statement.withBlocks(this::block));
      return;
    }
    Spelling spelling = new Spelling(operation, primitive.bits(), out);
    boolean isNarrow = primitive.bits() < Integer.SIZE;
    if (carries(operation) && !(hasFlags && isAddition(operation))) {
      spelling.carry();
    } else if (isNarrow && operation.is(Operator.Kind.WIDE_MULTIPLY)) {
      spelling.product();
    } else if (isNarrow && operation.is(Operator.Kind.SWAP)) {
      spelling.deliver(spelling.input(1), spelling.input(0));
    } else if (operation.is(Operator.Kind.COPY) && (isNarrow || isBeyondJasminc(operation))) {
      spelling.copy();
    } else {
      out.add(operation);
    }
  }

  /** It cannot copy from a part of a global, nor to a part of a pointer. */
  private static boolean isBeyondJasminc(Statement.Operation copy) {
    Expr source = copy.inputs().get(0);
    return copy.targets().get(0) instanceof Place.Named target
        && ((source instanceof Place.Slice && source.hasStorage(Storage.GLOBAL))
            || (target instanceof Place.Slice && target.variable().storage().isPointer()));
  }

  private record Spelling(Statement.Operation operation, int bits, List<Statement> out) {
    Site site() {
      return operation.site().bare();
    }

    Place.Var hold(String name, Expr value) {
      Place.Var register = site().variable(name, Type.Word.U32, Storage.REG);
      out.add(new Statement.Assign(register, value, site()));
      return register;
    }

    Place.Var input(int at) {
      Expr word = Values.as(Type.Word.of(bits), operation.inputs().get(at));
      return hold("operand", Values.as(Type.Word.U32, word));
    }

    void deliver(Expr... results) {
      for (int at = 0; at < results.length; at++) {
        Place target = operation.targets().get(at);
        if (!(target instanceof Place.Discard)) {
          out.add(new Statement.Assign(target, Values.as(target.type(), results[at]), site()));
        }
      }
    }

    /** A whole word has wrapped around if it is on the wrong side of what it was. */
    void carry() {
      boolean adds = operation.is(Operator.Kind.ADD_WITH_CARRY);
      Expr sum = input(0);
      List<Expr> terms = new ArrayList<>(List.of(input(1)));
      if (!operation.inputs().get(2).equals(NO_CARRY)) {
        terms.add(hold("carry", WholeWords.truth(operation.inputs().get(2))));
      }
      List<Expr> wraps = new ArrayList<>();
      for (Expr term : terms) {
        Expr before = sum;
        sum = hold("sum", WholeWords.apply(adds ? BinaryOp.ADD : BinaryOp.SUBTRACT, before, term));
        wraps.add(WholeWords.apply(BinaryOp.LESS, adds ? sum : before, adds ? before : term));
      }
      deliver(
          bits < Integer.SIZE
              ? WholeWords.apply(BinaryOp.NOT_EQUAL, high(sum), WholeWords.word(0))
              : wraps.stream()
                  .reduce((one, other) -> Expr.Binary.of(BinaryOp.OR, one, other, Type.BOOL))
                  .orElseThrow(),
          sum);
    }

    void product() {
      Expr product = hold("product", WholeWords.apply(BinaryOp.MULTIPLY, input(0), input(1)));
      deliver(high(product), product);
    }

    private Expr high(Expr word) {
      return WholeWords.shift(BinaryOp.SHIFT_RIGHT, word, WholeWords.word(bits), false);
    }

    /** A copy that reads its own target goes through an array of its own. */
    void copy() {
      Place.Named source = (Place.Named) operation.inputs().get(0);
      if (!(operation.targets().get(0) instanceof Place.Named target)) {
        return;
      }
      if (source.mentions(target.variable())
          || target.operands().stream().anyMatch(index -> index.mentions(target.variable()))) {
        Place.Var between = site().variable("copied", source.type(), Storage.STACK);
        copy(between, source);
        source = between;
      }
      copy(target, source);
    }

    private void copy(Place.Named target, Place.Named source) {
      if (target instanceof Place.Var whole && whole.hasStorage(Storage.STACK)) {
        out.add(new Statement.Reset(whole, site()));
      }
      Place.Var at = site().variable("at", Type.INT, Storage.INLINE);
      Expr count = Expr.integer(((Type.Array) source.type()).bytes() * (long) Byte.SIZE / bits);
      Statement move = new Statement.Assign(cell(target, at), cell(source, at), site());
      out.add(new Statement.For(at, Values.ZERO, count, false, List.of(move), site()));
    }

    private Place cell(Place.Named array, Expr at) {
      Type.Word word = Type.Word.of(bits);
      Expr start = array instanceof Place.Slice slice ? slice.index() : Values.ZERO;
      int scale = array instanceof Place.Slice slice ? slice.scale() : word.bytes();
      boolean scaled = scale == word.bytes();
      Expr index =
          scaled
              ? Values.plus(start, at)
              : Values.plus(
                  Values.times(start, Expr.integer(scale)),
                  Values.times(at, Expr.integer(word.bytes())));
      return new Place.Element(array.variable(), index, word, scaled, false, array.span());
    }
  }
}
