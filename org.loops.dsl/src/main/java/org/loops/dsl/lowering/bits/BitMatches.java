package org.loops.dsl.lowering.bits;

import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.math.BigInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Lowers a match to one size test, the test of its constants, and the steps that set its items.
 * Nothing is set before the tests have passed.
 */
public final class BitMatches {
  /** How the code goes on after the last test, and after a test that fails. */
  record Outcome(Consumer<LoweredBlock> matched, Consumer<LoweredBlock> failed) {}

  private BitMatches() {}

  public static void lower(BitMatch match, LoweredBlock out) {
    BitStorage source = storage(match, out);
    if (!match.runs().isEmpty() || match.rest().isPresent()) {
      Expr address = ((BitStorage.AtAddress) source).address();
      branch(match, false, out, (outcome, head) -> ByteRuns.lower(match, address, outcome, head));
      return;
    }
    BitReader reader = new BitReader(match.pattern(), source, out);
    if (match.branches().isEmpty()) {
      reader.extractAll(out);
      return;
    }
    Expr sized = sizeTest(match, BigInteger.valueOf(match.pattern().bytes()), match.isOpen());
    branch(
        match,
        sized instanceof Expr.Truth || !reader.hasConstants(),
        out,
        (outcome, head) -> {
          Consumer<LoweredBlock> extract = reader::extractAll;
          Consumer<LoweredBlock> then = extract.andThen(outcome.matched());
          head.choose(
              sized,
              inner -> inner.choose(reader.constantsAgree(inner), then, outcome.failed()),
              outcome.failed());
        });
  }

  private static BitStorage storage(BitMatch match, LoweredBlock out) {
    if (match.source() instanceof BitMatch.Raw raw) {
      return BitStorage.at(raw.address(), out);
    }
    Expr value = ((BitMatch.Whole) match.source()).value();
    boolean readInLimbs = Type.isVector(value.type()) && !Values.isRegister(value);
    return BitStorage.of(
        readInLimbs ? out.hold("vector", value) : value, match.pattern().order(), out);
  }

  static Expr sizeTest(BitMatch match, BigInteger bytes, boolean mayBeLonger) {
    if (!(match.source() instanceof BitMatch.Raw raw) || raw.length().isEmpty()) {
      return new Expr.Truth(true);
    }
    Expr length = raw.length().get();
    if (length.type() instanceof Word word && bytes.compareTo(word.max()) > 0) {
      return new Expr.Truth(false);
    }
    if (mayBeLonger && bytes.signum() == 0 && !((Word) length.type()).isSigned()) {
      return new Expr.Truth(true);
    }
    return Values.apply(
        mayBeLonger ? BinaryOp.GREATER_OR_EQUAL : BinaryOp.EQUAL,
        length,
        new Expr.Constant(bytes, length.type()));
  }

  /** After several tests the {@code else} stands once, behind them all, unless it only jumps. */
  private static void branch(
      BitMatch match,
      boolean isOneTest,
      LoweredBlock out,
      BiConsumer<Outcome, LoweredBlock> tests) {
    BitMatch.Branches sides = match.branches().orElseThrow();
    Consumer<LoweredBlock> then = lowering(sides.then());
    Consumer<LoweredBlock> otherwise = lowering(sides.otherwise());
    if (isOneTest || sides.otherwise().stream().allMatch(Statement.Exit.class::isInstance)) {
      tests.accept(new Outcome(then, otherwise), out);
      return;
    }
    Statement.Label matched = new Statement.Label();
    out.labelled(
        matched,
        block -> {
          tests.accept(new Outcome(then.andThen(last -> last.exit(matched)), nothing -> {}), block);
          otherwise.accept(block);
        });
  }
}
