package org.loops.dsl.lowering.bits;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Lowers a match that has runs of bytes, or a rest with a name. The first test sets aside all bytes
 * whose number is constant, and what is left is <em>spare</em>. Each other run is compared with the
 * spare bytes and then taken from them, so no sum can wrap and no read can leave the source.
 *
 * <p>For a length byte {@code n}, a run of {@code n} bytes and a rest, in {@code len} bytes at
 * {@code p}, the tests are {@code len >= 1} and, with {@code spare = len - 1}, {@code [p] <=
 * spare}.
 *
 * <p>A field that gives a length is read into a register of its own. All items are set after the
 * last test, from first to last.
 */
final class ByteRuns {
  /** Up to so many fields are read together with a length, which saves loading them again. */
  private static final int MOST_FIELDS_READ_EARLY = 3;

  private final BitMatch match;
  private final List<BitLayout> layouts;
  private final BitMatches.Outcome outcome;
  private final Type.Word pointer;
  private final BigInteger fixedBytes;

  /** By its shape, the register that has the value which an item is about to get. */
  private final Map<Expr, Place.Var> readEarly = new HashMap<>();

  private final List<Consumer<LoweredBlock>> assignments = new ArrayList<>();
  private Optional<Place.Var> spare = Optional.empty();
  private Expr base;
  private BigInteger offset = BigInteger.ZERO;

  private ByteRuns(BitMatch match, Expr address, Type.Word pointer, BitMatches.Outcome outcome) {
    this.pointer = pointer;
    this.match = match;
    this.layouts = match.layouts();
    this.outcome = outcome;
    this.base = address;
    BigInteger segments = BigInteger.valueOf(layouts.stream().mapToInt(BitLayout::bytes).sum());
    this.fixedBytes =
        match.runs().stream()
            .flatMap(run -> constantLength(run).stream())
            .reduce(segments, BigInteger::add);
  }

  static void lower(BitMatch match, Expr address, BitMatches.Outcome outcome, LoweredBlock out) {
    ByteRuns runs = new ByteRuns(match, address, out.pointer(), outcome);
    runs.test(
        BitMatches.sizeTest(match, runs.fixedBytes, runs.mayHaveSpareFrom(0)),
        out,
        sized -> runs.fixedPart(0, sized));
  }

  private Optional<BigInteger> constantLength(BitMatch.Run run) {
    return Values.folded(Values.as(pointer, run.length())) instanceof Expr.Constant known
        ? Optional.of(known.value())
        : Optional.empty();
  }

  /** Whether anything from that run on can take spare bytes. */
  private boolean mayHaveSpareFrom(int run) {
    return match.isOpen()
        || match.runs().stream().skip(run).anyMatch(later -> constantLength(later).isEmpty());
  }

  private void test(Expr condition, LoweredBlock out, Consumer<LoweredBlock> next) {
    out.choose(condition, next, outcome.failed());
  }

  /** The segments before the run of that number, or after the last one. */
  private void fixedPart(int number, LoweredBlock out) {
    BitLayout layout = layouts.get(number);
    Expr address = here();
    offset = offset.add(BigInteger.valueOf(layout.bytes()));
    Predicate<Expr> isEarly = earlyItems(number);
    List<BitLayout.Segment> early = new ArrayList<>();
    List<BitLayout.Segment> late = new ArrayList<>();
    Map<Integer, Consumer<LoweredBlock>> copies = new HashMap<>();
    for (BitLayout.Segment segment : layout.segments()) {
      BitLayout.Segment skipped = segment.with(new Place.Discard(Type.INT, out.span()));
      if (segment.item() instanceof Place.Named item && isEarly.test(item)) {
        Place.Var register = out.register(item.variable().name(), item.type());
        readEarly.put(Shapes.of(item), register);
        copies.put(late.size(), last -> last.assign(item, register));
        early.add(segment.with(register));
        late.add(skipped);
      } else {
        boolean isConstant = segment.item() instanceof Expr.Constant;
        early.add(isConstant ? segment : skipped);
        late.add(isConstant ? skipped : segment);
      }
    }
    assignments.add(last -> reader(layout, late, address, last).extractAll(copies, last));
    BitReader reader = reader(layout, early, address, out);
    test(
        reader.constantsAgree(out),
        out,
        agreed -> {
          reader.extractAll(agreed);
          if (number < match.runs().size()) {
            run(number, agreed);
          } else {
            finish(agreed);
          }
        });
  }

  private Predicate<Expr> earlyItems(int part) {
    Set<Expr> lengths = new HashSet<>();
    for (int run = part; run < match.runs().size(); run++) {
      match.fieldsOf(run).forEach(field -> lengths.add(Shapes.of(field)));
    }
    Predicate<Expr> isLength = item -> lengths.contains(Shapes.of(item));
    List<Expr> fields =
        layouts.get(part).items().stream().filter(Place.Named.class::isInstance).toList();
    return fields.size() <= MOST_FIELDS_READ_EARLY && fields.stream().anyMatch(isLength)
        ? item -> true
        : isLength;
  }

  private static BitReader reader(
      BitLayout layout, List<BitLayout.Segment> segments, Expr address, LoweredBlock out) {
    return new BitReader(
        new BitLayout(layout.order(), segments, true), BitStorage.at(address, out), out);
  }

  private void run(int number, LoweredBlock out) {
    BitMatch.Run run = match.runs().get(number);
    Expr start = here();
    assignments.add(last -> set(run.address(), start, last));
    Optional<BigInteger> constant = constantLength(run);
    if (constant.isPresent()) {
      offset = offset.add(constant.get());
      fixedPart(number + 1, out);
      return;
    }
    Expr written = Values.as(pointer, Shapes.replace(run.length(), readEarly));
    Expr length = Values.isRegister(written) ? written : out.hold("run", written);
    Place.Var left = spare(out);
    test(
        Values.apply(
            mayHaveSpareFrom(number + 1) ? BinaryOp.LESS_OR_EQUAL : BinaryOp.EQUAL, length, left),
        out,
        fits -> {
          fits.update(left, BinaryOp.SUBTRACT, length);
          base = fits.hold("past_run", Expr.Binary.of(BinaryOp.ADD, base, length, pointer));
          fixedPart(number + 1, fits);
        });
  }

  private void finish(LoweredBlock out) {
    assignments.forEach(each -> each.accept(out));
    if (match.rest().isPresent()) {
      // The source may name what the rest sets, so its length is taken first.
      Place.Var left = spare(out);
      set(match.rest().get().address(), here(), out);
      set(match.rest().get().length(), left, out);
    }
    outcome.matched().accept(out);
  }

  private static void set(Place item, Expr value, LoweredBlock out) {
    if (!(item instanceof Place.Discard)) {
      out.assign(item, Values.as(item.type(), value));
    }
  }

  private Place.Var spare(LoweredBlock out) {
    if (spare.isEmpty()) {
      Expr length = ((BitMatch.Raw) match.source()).length().orElseThrow();
      spare = Optional.of(out.hold("spare", Values.as(pointer, length)));
      if (fixedBytes.signum() > 0) {
        out.update(spare.get(), BinaryOp.SUBTRACT, new Expr.Constant(fixedBytes, pointer));
      }
    }
    return spare.get();
  }

  private Expr here() {
    return offset.signum() == 0
        ? base
        : Expr.Binary.of(BinaryOp.ADD, base, new Expr.Constant(offset, pointer), pointer);
  }
}
