package org.loops.dsl.x86.plain;

import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Integers;
import org.loops.dsl.plain.split.Obstacles;

/** Brings a place into a form that one addressing mode reaches. */
final class Accesses {
  private static final int WIDEST_SCALE = 8;

  /** A sum of what is known only at run time, and of a constant. */
  private record Displaced(Expr variable, Optional<Expr> constant) {
    static Displaced of(Expr sum, X86Steps steps) {
      return sum instanceof Expr.Binary node
              && node.op() == BinaryOp.ADD
              && Values.isStatic(node.right())
              && !steps.has(Obstacles.Kind.WIDE_CONSTANT)
          ? new Displaced(node.left(), Optional.of(node.right()))
          : new Displaced(sum, Optional.empty());
    }

    Expr from(Expr start) {
      return constant.map(offset -> Values.plus(start, offset)).orElse(start);
    }
  }

  private Accesses() {}

  static Place read(Place place, X86Steps steps) {
    if (place instanceof Place.Memory memory) {
      return memory.at(address(memory.address(), Long.SIZE, steps));
    }
    if (Addressing.reaches(place)) {
      return place;
    }
    Place.Part part = indexed((Place.Part) place, steps);
    return Addressing.hasBase(part) ? part : steps.throughPointer(part);
  }

  static Expr address(Expr sum, int bits, X86Steps steps) {
    boolean mayBeWide =
        steps.has(Obstacles.Kind.WIDE_CONSTANT)
            && sum.contains(part -> Values.isStatic(part) && !(part instanceof Expr.Constant));
    if (Addressing.isMode(sum, bits) && !mayBeWide) {
      return sum;
    }
    Displaced displaced = Displaced.of(sum, steps);
    return displaced.from(steps.hold("address", displaced.variable()));
  }

  private static Place.Part indexed(Place.Part part, X86Steps steps) {
    if (Addressing.takesIndex(part)) {
      return part;
    }
    boolean scaled = part.scaled() && part.scale() <= WIDEST_SCALE;
    Expr index = scaled ? part.index() : Values.times(part.index(), Expr.integer(part.scale()));
    Displaced displaced = Displaced.of(index, steps);
    Expr word = Integers.asWord(displaced.variable(), Type.Word.U64, steps.site());
    Expr held = displaced.from(Values.asInt(steps.hold("index", word)));
    return part.with(part.variable(), held, scaled);
  }
}
