package org.loops.dsl.expansion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Bounds;

/** Takes arrays apart into words, for {@code #copy} and for whatever involves a register array. */
final class Cells {
  private Cells() {}

  /** The words of an array value that is evaluated already. */
  static List<Expr> read(Expr array, Type.Word cell, Site site) {
    if (array instanceof Expr.ArrayLiteral literal) {
      requireCell(literal.type().element(), cell, site);
      return literal.operands().stream()
          .map(each -> ParallelAssignment.converted(each, cell))
          .toList();
    }
    return List.copyOf(elements((Place.Named) array, cell, site));
  }

  /** The words of a source place that is about to be written as a whole. */
  static List<Place> written(Place source, Type.Word cell, Evaluator evaluator) {
    Site site = evaluator.site();
    if (source instanceof Place.Discard) {
      int count = ((Type.Array) source.type()).bytes() / cell.bytes();
      return Collections.nCopies(count, new Place.Discard(cell, source.span()));
    }
    Place.Named array = (Place.Named) source;
    if (array.variable().isRegisterArray()) {
      requireCell(Evaluator.elementOf(array), cell, site);
      return List.copyOf(evaluator.cells(array, true));
    }
    Place.Named target = (Place.Named) evaluator.target(array);
    if (indexReads(target, target.variable())) {
      String message = "`%s` is written here a word at a time, so this index cannot read it";
      throw site.refusal(Code.NO_SUCH_FORM, target.span(), message.formatted(target.variable()))
          .cure("compute the index in a `reg` first");
    }
    return List.copyOf(elements(target, cell, site));
  }

  /**
   * Ends the old life of a stack array that is about to be written as a whole, so that the new one
   * can have other bytes. It goes on living if the statement still has to read it.
   */
  static void renew(Place source, List<? extends Expr> stillRead, Evaluator evaluator) {
    if (source instanceof Place.Var array && array.hasStorage(Storage.STACK)) {
      Place.Var whole = (Place.Var) evaluator.target(array);
      if (stillRead.stream().noneMatch(each -> each.mentions(whole.variable()))) {
        evaluator.out().add(new Statement.Reset(whole, evaluator.site()));
      }
    }
  }

  private static boolean indexReads(Place.Named place, Variable variable) {
    return place instanceof Place.Part part && part.index().mentions(variable);
  }

  private static void requireCell(Type.Word actual, Type.Word wanted, Site site) {
    if (actual.bits() != wanted.bits()) {
      String message = "an array of `%s` registers cannot be moved in `%s` words";
      throw site.refusal(Code.WRONG_STORAGE, message.formatted(actual, wanted));
    }
  }

  private static List<Place.Element> elements(Place.Named array, Type.Word cell, Site site) {
    Expr start = Expr.integer(0);
    if (array instanceof Place.Slice slice) {
      start = apply(BinaryOp.MULTIPLY, slice.index(), slice.scale());
    }
    int bytes = ((Type.Array) array.type()).bytes();
    Budget.requireRoomFor(bytes / cell.bytes(), site);
    List<Place.Element> elements = new ArrayList<>();
    for (int offset = 0; offset < bytes; offset += cell.bytes()) {
      Expr index = apply(BinaryOp.ADD, start, offset);
      elements.add(new Place.Element(array.variable(), index, cell, false, false, array.span()));
    }
    return elements;
  }

  private static Expr apply(BinaryOp op, Expr left, int right) {
    return Folding.step(Expr.Binary.of(op, left, Expr.integer(right), Type.INT));
  }

  /** {@code target = #copy(value)} between two arrays in memory, through one register. */
  static void copy(Place target, Place.Named value, Type.Word cell, Evaluator evaluator) {
    Site site = evaluator.site();
    ExpandedCode out = evaluator.out();
    Place.Named from = value;
    boolean backwards = false;
    Place.Named to = (Place.Named) evaluator.target(target);
    if (indexReads(value, to.variable())) {
      from = out.hold(value, site);
    } else if (to.variable() == value.variable()) {
      if (to instanceof Place.Slice toSlice
          && value instanceof Place.Slice fromSlice
          && toSlice.index() instanceof Expr.Constant toIndex
          && fromSlice.index() instanceof Expr.Constant fromIndex) {
        backwards =
            Bounds.offset(toSlice, toIndex.value(), site)
                > Bounds.offset(fromSlice, fromIndex.value(), site);
      } else if (to instanceof Place.Var && to.variable().storage().isPointer()) {
        return;
      } else {
        // Given a variable of its own, the source is checked for overlap by the memory pass.
        from = out.hold(value, site);
      }
    }
    List<Expr> values = read(from, cell, site);
    List<Place> places = written(target, cell, evaluator);
    renew(target, List.of(from), evaluator);
    Place.Var word = site.variable("#copy", cell, Storage.REG);
    for (int step = 0; step < places.size(); step++) {
      int index = backwards ? places.size() - 1 - step : step;
      out.add(new Statement.Assign(word, values.get(index), site));
      out.add(new Statement.Assign(places.get(index), word, site));
    }
  }
}
