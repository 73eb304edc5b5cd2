package org.loops.dsl.plain;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.ir.analysis.Integers;

/**
 * Jasmin has the bit operators only on words, so it takes those of {@code int}s through a signed
 * word of 256 bits. Where inlining shows a result that does not fit, it is computed in limbs.
 */
final class WideIntegers {
  private static final int LIMB_BITS = 255;
  private static final Expr LIMB_MASK =
      Values.integer(BigInteger.ONE.shiftLeft(LIMB_BITS).subtract(BigInteger.ONE));

  private WideIntegers() {}

  static Program split(Program lowered, Inlining inlining) {
    Probes probes = new Probes();
    Program probed = lowered.mapFunctions(function -> function.map(probes));
    Map<Span, Integer> widest = new HashMap<>();
    if (probes.isAny) {
      inlining.observe(
          probed,
          (site, subject) -> {
            if (subject instanceof Expr.Constant known && known.value().bitLength() > LIMB_BITS) {
              widest.merge(site.span(), known.value().bitLength(), Math::max);
            }
          });
    }
    return widest.isEmpty()
        ? lowered
        : lowered.mapFunctions(function -> function.map(new Limbs(widest)));
  }

  /** Makes the result of each bit operator the subject of a check that always holds. */
  private static final class Probes implements Rewriter {
    private boolean isAny;

    @Override
    public void statement(Statement statement, List<Statement> out) {
      Statement inner = statement.withBlocks(this::block);
      if (inner instanceof Statement.While loop) {
        List<Statement> before = new ArrayList<>(loop.before());
        probe(loop, before::add);
        out.add(loop.with(before, loop.condition(), loop.body()));
      } else {
        probe(inner, out::add);
        out.add(inner);
      }
    }

    private void probe(Statement statement, Consumer<Statement> out) {
      Site site = statement.site();
      Iterable<Expr> roots = Iterables.concat(statement.inputs(), statement.targets());
      for (Expr part : Traverser.forTree(Expr::operands).breadthFirst(roots)) {
        if (Integers.isBitOperation(part)) {
          isAny = true;
          Diagnostic unused = site.diagnostic(Code.NOT_CONSTANT, "never reported");
          out.accept(new Statement.StaticCheck(new Expr.Truth(true), part, unused, site));
        }
      }
    }
  }

  /** Gives each bit operator as many limbs as the widest result of its statement needs. */
  private static final class Limbs implements Rewriter {
    private final Map<Span, Integer> widest;
    private int bits;

    Limbs(Map<Span, Integer> widest) {
      this.widest = widest;
    }

    @Override
    public void statement(Statement statement, List<Statement> out) {
      int outer = bits;
      bits = widest.getOrDefault(statement.site().span(), 0);
      out.add(statement.map(this));
      bits = outer;
    }

    @Override
    public Expr expr(Expr node) {
      if (bits == 0 || !Integers.isBitOperation(node)) {
        return node.map(this);
      }
      Expr sum = Values.ZERO;
      for (int low = 0; low < bits; low += LIMB_BITS) {
        Expr limb = from(low, node);
        if (low + LIMB_BITS < bits) {
          limb = Expr.Binary.of(BinaryOp.AND, limb, LIMB_MASK, Type.INT);
        }
        sum = Values.plus(sum, shifted(BinaryOp.SHIFT_LEFT, limb, low));
      }
      return sum;
    }

    /** The bits of a value from that one upwards. */
    private Expr from(int low, Expr value) {
      if (!Integers.isBitOperation(value)) {
        return shifted(BinaryOp.SHIFT_RIGHT, expr(value), low);
      }
      return value.mapOperands(operand -> from(low, operand));
    }

    private static Expr shifted(BinaryOp direction, Expr value, int count) {
      return count == 0 ? value : Values.apply(direction, value, Expr.integer(count));
    }
  }
}
