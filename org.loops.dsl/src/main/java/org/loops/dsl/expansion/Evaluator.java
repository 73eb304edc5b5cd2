package org.loops.dsl.expansion;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Bounds;

/**
 * Rewrites the expressions of one statement over the instances of its activation, and folds what is
 * known. A register array comes out as the list of its cells, an {@link Expr.ArrayLiteral}.
 */
record Evaluator(Activation activation, Constants constants, Budget budget, Site site)
    implements Rewriter {
  ExpandedCode out() {
    return activation.out();
  }

  /** Evaluates where a compile-time value is wanted, so that globals are read too. */
  Expr settled(Expr source) {
    return constants.resolve(expr(source));
  }

  @Override
  public Expr expr(Expr source) {
    Expr value = evaluate(source);
    long more =
        value instanceof Expr.Constant known
            ? Budget.stepsFor(known.value())
            : Budget.STEPS_PER_KEPT_NODE;
    budget.spend(1 + more, site);
    return value;
  }

  private Expr evaluate(Expr source) {
    if (source instanceof Place.Named place) {
      return read(place);
    }
    if (source instanceof Expr.Conditional choice) {
      Expr condition = expr(choice.condition());
      if (condition instanceof Expr.Truth known) {
        return Folding.narrowed(
            expr(known.value() ? choice.then() : choice.otherwise()), choice.type());
      }
      if (choice.type() instanceof Type.Array) {
        throw site.refusal(Code.NO_SUCH_FORM, "an array cannot be chosen at run time");
      }
      return new Expr.Conditional(
          condition, expr(choice.then()), expr(choice.otherwise()), choice.type());
    }
    if (source instanceof Expr.ShortCircuit lazy) {
      return evaluate(lazy.eager());
    }
    if (source instanceof Expr.Binary node) {
      Expr left = expr(node.left());
      // Once the left side decides, nothing is emitted for the right one, so it may be invalid.
      if (left instanceof Expr.Truth known
          && node.op() == (known.value() ? BinaryOp.OR : BinaryOp.AND)) {
        return known;
      }
      Expr folded = Folding.step(node.withOperands(left, expr(node.right())));
      return folded instanceof Expr.Binary rest ? withoutIdentity(rest) : folded;
    }
    return Folding.step(source.map(this));
  }

  /** Unrolling leaves many a {@code + 0} and {@code * 1}, for which nobody expects code. */
  private static Expr withoutIdentity(Expr.Binary node) {
    BinaryOp op = node.op();
    boolean product = op == BinaryOp.MULTIPLY && node.lanes() == 1;
    if (!product && op != BinaryOp.ADD && op != BinaryOp.SUBTRACT && !op.isShift()) {
      return node;
    }
    BigInteger neutral = product ? BigInteger.ONE : BigInteger.ZERO;
    if (is(node.right(), neutral)) {
      return Folding.narrowed(node.left(), node.type());
    }
    if (op.isCommutative() && is(node.left(), neutral)) {
      return Folding.narrowed(node.right(), node.type());
    }
    boolean zero =
        product && (is(node.left(), BigInteger.ZERO) || is(node.right(), BigInteger.ZERO));
    return zero ? new Expr.Constant(BigInteger.ZERO, node.type()) : node;
  }

  private static boolean is(Expr expr, BigInteger value) {
    return expr instanceof Expr.Constant known && known.value().equals(value);
  }

  private Expr read(Place.Named place) {
    if (place.variable().isRegisterArray()) {
      List<Expr> cells = new ArrayList<>();
      for (Place.Var cell : cells(place, false)) {
        cells.add(activation.read(cell.variable(), place.span()));
      }
      return place instanceof Place.Element
          ? cells.get(0)
          : new Expr.ArrayLiteral(cells, new Type.Array(elementOf(place), cells.size()));
    }
    if (place instanceof Place.Part part) {
      return part(part);
    }
    return constants.holds(place.variable())
        ? place
        : activation.read(activation.instance(place.variable(), false, site), place.span());
  }

  /** For anything but a register array or a slice of one, which have {@link #cells}. */
  @Override
  public Place target(Place source) {
    if (source instanceof Place.Element element && element.variable().isRegisterArray()) {
      return cells(element, true).get(0);
    }
    if (source instanceof Place.Var whole) {
      return activation.instance(whole.variable(), true, site).at(whole.span());
    }
    return source instanceof Place.Part part ? part(part) : source.map(this);
  }

  /** A target that an instruction or a call writes, so that its value is no longer known. */
  Place runTimeTarget(Place source) {
    if (source.type() instanceof Type.Array
        && source instanceof Place.Named named
        && named.variable().isRegisterArray()) {
      throw noAddress();
    }
    Place target = target(source);
    if (target instanceof Place.Var whole) {
      activation.forget(whole.variable());
    }
    return target;
  }

  /** The value itself, unless it is an array that is not in memory. */
  Expr withAddress(Expr value) {
    if (value instanceof Expr.ArrayLiteral) {
      throw noAddress();
    }
    return value;
  }

  private Refusal noAddress() {
    return site.refusal(
            Code.ARRAY_NEEDS_COPY, "an array of registers has no address to pass as a pointer")
        .cure("`#copy` it to or from a `stack` array");
  }

  private Place.Part part(Place.Part source) {
    Variable array = source.variable();
    if (!constants.holds(array)) {
      Variable instance = activation.instance(array, false, site);
      array = ((Place.Var) activation.read(instance, source.span())).variable();
    }

    return source.with(array, settled(source.index()), source.scaled());
  }

  /** The instances that make up a register array, or a part of one. */
  List<Place.Var> cells(Place.Named source, boolean overwritten) {
    Variable array = source.variable();
    int first = 0;
    int count = ((Type.Array) array.type()).length();
    if (source instanceof Place.Part part) {
      first = firstCell(part);
      count = part.bytes() / elementOf(part).bytes();
    }
    budget.spend((long) count * Budget.STEPS_PER_KEPT_NODE, site);
    List<Place.Var> cells = new ArrayList<>(count);
    for (int index = first; index < first + count; index++) {
      cells.add(activation.cell(array, index, overwritten, site).at(source.span()));
    }
    return cells;
  }

  private int firstCell(Place.Part part) {
    Variable array = part.variable();
    if (!(settled(part.index()) instanceof Expr.Constant index)) {
      String message = "`%s` is an array of registers, so its index must be known at compile time";
      throw site.refusal(Code.REGISTER_ARRAY_INDEX, part.span(), message.formatted(array))
          .label(array.declaration(), "declared here")
          .cure("unroll the loop that gives the index, with `#inline`")
          .cure("or make `%s` a `stack` array".formatted(array));
    }
    int offset = Bounds.offset(part, index.value(), site);
    Type.Word element = elementOf(part);
    boolean wholeCells =
        offset % element.bytes() == 0
            && (part instanceof Place.Element
                ? part.bytes() == element.bytes()
                : part.bytes() % element.bytes() == 0);
    if (!wholeCells) {
      String message = "`%s` is an array of registers, so it can only be used in whole `%s` cells";
      throw site.refusal(Code.WRONG_STORAGE, part.span(), message.formatted(array, element));
    }
    return offset / element.bytes();
  }

  static Type.Word elementOf(Place.Named array) {
    return ((Type.Array) array.variable().type()).element();
  }
}
