package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Type;
import org.loops.dsl.term.TwosComplement;

/** Runs one match. It goes through the source once, and sets the items only if all of it agrees. */
final class Matches {
  private record Write(Place item, RuntimeValue value) {}

  private final CallFrame frame;
  private final BitMatch match;
  private final List<Write> writes = new ArrayList<>();

  Matches(CallFrame frame, BitMatch match) {
    this.frame = frame;
    this.match = match;
  }

  void run() {
    boolean matches;
    if (match.source() instanceof BitMatch.Raw raw) {
      matches = matchesMemory(raw);
    } else {
      Expr whole = ((BitMatch.Whole) match.source()).value();
      matches = takes(match.pattern(), new Patterns(frame, match.pattern()).stream(whole));
    }
    if (matches) {
      writes.forEach(write -> frame.store().write(write.item(), write.value()));
    }
    match
        .branches()
        .ifPresent(
            sides -> frame.block(frame.branches(matches) ? sides.then() : sides.otherwise()));
  }

  private boolean matchesMemory(BitMatch.Raw raw) {
    BigInteger fixed =
        BigInteger.valueOf(match.layouts().stream().mapToInt(BitLayout::bytes).sum());
    BigInteger spare = raw.length().map(this::number).orElse(fixed).subtract(fixed);
    BigInteger offset = BigInteger.ZERO;
    for (int at = 0; at < match.layouts().size(); at++) {
      BitLayout layout = match.layouts().get(at);
      boolean isLast = at == match.runs().size();
      if (spare.signum() < 0 || (isLast && spare.signum() > 0 && !match.isOpen())) {
        return false;
      }
      if (layout.bytes() > 0 && !takes(layout, read(address(raw, offset), layout.bytes()))) {
        return false;
      }
      offset = offset.add(BigInteger.valueOf(layout.bytes()));
      if (!isLast) {
        BigInteger length = lengthOf(at);
        set(match.runs().get(at).address(), number(address(raw, offset)));
        spare = spare.subtract(length);
        offset = offset.add(length);
      }
    }
    if (match.rest().isPresent()) {
      set(match.rest().get().address(), number(address(raw, offset)));
      set(match.rest().get().length(), spare);
    }
    return true;
  }

  private boolean takes(BitLayout layout, Bytes stream) {
    frame.interpreter().spendOnBytes(layout.bytes(), frame.site().span());
    Patterns segments = new Patterns(frame, layout);
    if (!segments.hasConstants(stream)) {
      return false;
    }
    segments.extractAll(stream, (item, value) -> writes.add(new Write(item, value)));
    return true;
  }

  /** A negative length counts as the huge one that has the same bits. */
  private BigInteger lengthOf(int run) {
    Map<Expr, Expr> fields = new HashMap<>();
    for (Write write : writes) {
      if (write.value() instanceof RuntimeValue.Numeric bits) {
        fields.put(Shapes.of(write.item()), new Expr.Constant(bits.value(), write.item().type()));
      }
    }
    return TwosComplement.unsigned(
        number(Shapes.replace(match.runs().get(run).length(), fields)),
        frame.interpreter().pointer.bits());
  }

  private Expr address(BitMatch.Raw raw, BigInteger offset) {
    Type.Word pointer = frame.interpreter().pointer;
    Expr distance = new Expr.Constant(offset, pointer);
    return Expr.Binary.of(BinaryOp.ADD, raw.address(), distance, pointer);
  }

  private Bytes read(Expr address, int length) {
    BigInteger start = frame.store().validAddress(address, length, frame.site().span());
    return frame.interpreter().memory.read(start, length);
  }

  private void set(Place item, BigInteger value) {
    writes.add(new Write(item, new RuntimeValue.Numeric(value)));
  }

  private BigInteger number(Expr word) {
    return frame.expressions().numberAt(word.type(), word);
  }
}
