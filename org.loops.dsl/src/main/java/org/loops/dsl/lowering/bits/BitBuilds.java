package org.loops.dsl.lowering.bits;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.bits.BitSteps.Above;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Lowers a construction: the bytes are gathered a register at a time, and stored at once.
 *
 * <p>An odd tail is stored as a whole word too, which reaches back into the word before it. It goes
 * first, so that this word then overwrites the padding. A pattern shorter than a register that no
 * one access fits is gathered once and stored in two overlapping halves.
 *
 * <p>Where a word cannot be stored at any address, the bytes of a register go out one by one.
 */
public final class BitBuilds {
  private final BitLayout.Order order;
  private final LoweredBlock out;
  private final BitSteps steps;
  private final NavigableMap<Integer, BitField> fieldsByStart = new TreeMap<>();

  /** Byte offsets at which gathering starts afresh, so that long arrays are copied unshifted. */
  private final SortedSet<Integer> cuts = new TreeSet<>();

  private final boolean readsTarget;
  private final List<Runnable> postponed = new ArrayList<>();

  private BitBuilds(BitBuild build, LoweredBlock out) {
    this.order = build.pattern().order();
    this.out = out;
    this.steps = new BitSteps(out);

    this.readsTarget =
        build.target() instanceof Place.Named target
            ? build.effects().reads().contains(target.variable())
            : build.inputs().stream()
                .anyMatch(item -> item.contains(Place.Memory.class::isInstance));
  }

  public static void lower(BitBuild build, LoweredBlock out) {
    BitBuilds lowering = new BitBuilds(build, out);
    lowering.collectFields(build.pattern());
    BitStorage target =
        build.raw()
            ? BitStorage.at(((Place.Memory) build.target()).address(), out)
            : BitStorage.of(build.target(), lowering.order, out);
    if (target instanceof BitStorage.InWords words) {
      lowering.fillWords(words);
    } else {
      lowering.fillMemory((BitStorage.InMemory) target);
    }
    lowering.postponed.forEach(Runnable::run);
  }

  private void collectFields(BitLayout pattern) {
    int start = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      if (segment.item().type() instanceof Type.Array array) {
        collectArray(segment.item(), array.bytes(), start / 8);
      } else {
        collect(segment, start);
      }
      start += segment.width();
    }
    cuts.add(pattern.bytes());
  }

  private void collectArray(Expr item, int bytes, int start) {
    BitStorage array = BitStorage.of(item, order, out);
    int at = 0;
    while (at < bytes) {
      Expr word =
          array instanceof BitStorage.InWords cells
              ? cells.words().get(at / cells.wordBytes())
              : ((BitStorage.InMemory) array)
                  .word(at, Integer.highestOneBit(Math.min(steps.widestAccess(), bytes - at)));
      Word type = (Word) word.type();
      collect(
          new BitLayout.Segment(word, type.bits(), false, order == BitLayout.Order.MSB),
          8 * (start + at));
      at += type.bytes();
    }
    if (bytes >= 2 * steps.word().bytes() && start > 0) {
      cuts.add(start);
    }
  }

  private void collect(BitLayout.Segment segment, int start) {
    BitField.of(segment, order, start).forEach(field -> fieldsByStart.put(field.start(), field));
  }

  private void fillWords(BitStorage.InWords target) {
    int bytes = target.wordBytes();
    for (int start = 0; start < bytes * target.words().size(); start += bytes) {
      BitWindow first = target.windowAt(start);
      Place.Var value = bytes > Long.BYTES ? vector(target, start) : gather(limb(first, start));
      write(() -> steps.write((Place) target.wordOf(first), value));
    }
  }

  private Place.Var vector(BitStorage.InWords target, int start) {
    BitLimb[] limbs = new BitLimb[target.wordBytes() / Long.BYTES];
    for (int at = start; at < start + target.wordBytes(); at += Long.BYTES) {
      BitWindow window = target.windowAt(at);
      limbs[target.limbOf(window)] = limb(window, at);
    }
    Place.Var low = half(limbs[0], limbs[1]);
    return limbs.length == 2 ? low : steps.concatenated(low, half(limbs[2], limbs[3]));
  }

  /**
   * 128 bits of a vector. If each variable field is a lane of 8, 16 or 32 bits, one instruction
   * inserts it, straight from memory if it lies there. Otherwise the two limbs are gathered as any
   * other word is, and joined.
   */
  private Place.Var half(BitLimb low, BitLimb high) {
    if (!low.hasOnlyLanes() || !high.hasOnlyLanes()) {
      return steps.joined(List.of(gather(low), gather(high)));
    }
    Place.Var half =
        low.constants().value() == 0 && high.constants().value() == 0
            ? steps.zeroHalf()
            : steps.joined(List.of(constants(low), constants(high)));
    insertLanes(low, 0, half);
    insertLanes(high, Long.SIZE, half);
    return half;
  }

  private void insertLanes(BitLimb limb, int lowBit, Place.Var half) {
    for (BitField.Piece piece : limb.variable()) {
      int place = lowBit + limb.window().placeOf(piece);
      steps.insertLane(half, piece.field(), place / piece.width());
    }
  }

  private Place.Var constants(BitLimb limb) {
    return out.hold(limb.window().name(), Expr.word(limb.constants().value(), Word.U64));
  }

  private void fillMemory(BitStorage.InMemory target) {
    int start = 0;
    for (int end : cuts) {
      if (out.target().allowsMisalignment()) {
        fillRun(target, start, end);
      } else {
        fillBytewise(target, start, end);
      }
      start = end;
    }
  }

  private void fillRun(BitStorage.InMemory target, int start, int end) {
    int size = steps.word().bytes();
    int at = start;
    for (; end - at >= size; at += size) {
      int tail = end - at - size;
      if (tail < size && Integer.bitCount(tail) > 1) {
        store(target, new BitWindow(end - size, size, true, 0), end - tail);
        store(target, new BitWindow(at, size, true, 0), at);
        return;
      }
      store(target, new BitWindow(at, size, true, 0), at);
    }
    if (at < end) {
      store(target, new BitWindow(at, end - at, true, 0), at);
    }
  }

  /**
   * Gathers only the bytes that a field joins, in that field's order, so that no swap is needed.
   * Bytes that must wait for the last item fill their registers.
   */
  private void fillBytewise(BitStorage.InMemory target, int start, int end) {
    int at = start;
    while (at < end) {
      int bytes = 1;
      while (bytes < Math.min(steps.word().bytes(), end - at)
          && (readsTarget || !fieldsByStart.containsKey(8 * (at + bytes)))) {
        bytes++;
      }
      boolean lowFirst = fieldsByStart.floorEntry(8 * at).getValue().isLowFirst();
      BitWindow window = new BitWindow(at, bytes, lowFirst, 0);
      Place.Var gathered = gather(limb(window, at));
      write(() -> storeBytes(target, window, gathered));
      at += bytes;
    }
  }

  private void storeBytes(BitStorage.InMemory target, BitWindow window, Place.Var gathered) {
    for (int done = 0; done < window.bytes(); done++) {
      steps.shiftRight(gathered, done == 0 ? 0 : Byte.SIZE, false);
      int index = window.lowFirst() ? done : window.bytes() - 1 - done;
      storeLow(target.word(window.start() + index, 1), gathered);
    }
  }

  private void store(BitStorage.InMemory target, BitWindow window, int firstWanted) {
    Place.Var gathered = gather(limb(window, firstWanted));
    int first = Integer.highestOneBit(window.bytes());
    write(
        () -> {
          storeLow(target.word(window.start(), first), gathered);
          if (first < window.bytes()) {
            int second = LoadPlan.accessFor(window.bytes() - first);
            steps.shiftRight(gathered, 8 * (window.bytes() - second), false);
            storeLow(target.word(window.start() + window.bytes() - second, second), gathered);
          }
        });
  }

  private void storeLow(Place word, Place.Var register) {
    out.assign(word, Values.as(word.type(), register));
  }

  /** Items that name the target must all be read before any of it changes. */
  private void write(Runnable writing) {
    if (readsTarget) {
      postponed.add(writing);
    } else {
      writing.run();
    }
  }

  /** The pieces of the window's bytes from {@code firstWanted} on. */
  private BitLimb limb(BitWindow window, int firstWanted) {
    int from = 8 * firstWanted;
    return new BitLimb(
        window,
        fieldsByStart.subMap(fieldsByStart.floorKey(from), window.endBit()).values().stream()
            .flatMap(field -> field.within(from, window.endBit()).stream())
            .toList());
  }

  /** The pieces that need the other byte order go in first, and share one swap. */
  private Place.Var gather(BitLimb limb) {
    BitWindow window = limb.window();
    List<BitField.Piece> variable = limb.variable();
    List<BitField.Piece> swapped =
        variable.stream().filter(piece -> !window.isInOrder(piece)).toList();
    List<BitField.Piece> straight = variable.stream().filter(window::isInOrder).toList();
    Place.Var gathered = steps.register(window.name());
    insert(swapped, window.swapped(), gathered, true);
    if (!swapped.isEmpty()) {
      steps.swapBytes(gathered, window.swapBits());
    }
    insert(straight, window, gathered, swapped.isEmpty());
    long constants = limb.constants().value();
    if (variable.isEmpty()) {
      out.assign(gathered, Expr.word(constants, steps.word()));
    } else if (constants != 0) {
      out.update(gathered, BinaryOp.OR, steps.constant(constants, steps.word()));
    }
    return gathered;
  }

  private void insert(
      List<BitField.Piece> pieces, BitWindow window, Place.Var gathered, boolean empty) {
    for (int index = 0; index < pieces.size(); index++) {
      BitField.Piece piece = pieces.get(index);
      if (empty && index == 0) {
        position(piece, window, gathered);
      } else if (steps.has(Idiom.INSERT_BITS)) {
        Place.Var part = steps.register("part");
        ItemBits item = read(piece, part);
        steps.move(part, item.register(), item.from(), piece.width(), 0, Above.LEAVE);
        steps.insert(gathered, part, window.placeOf(piece), piece.width());
      } else {
        Place.Var part = steps.register("part");
        position(piece, window, part);
        out.update(gathered, BinaryOp.OR, part);
      }
    }
  }

  /** Sets a register to the piece at its place. Bits above the window are never stored. */
  private void position(BitField.Piece piece, BitWindow window, Place.Var register) {
    ItemBits item = read(piece, register);
    int to = window.placeOf(piece);
    boolean harmless =
        item.from() + piece.width() == item.top() || to + piece.width() == window.top();
    steps.move(
        register,
        item.register(),
        item.from(),
        piece.width(),
        to,
        harmless ? Above.LEAVE : Above.ZERO);
  }

  /** A register in which a piece starts at one bit, and that is 0 from {@code top} on. */
  private record ItemBits(Place.Var register, int from, int top) {}

  /** The item's own register where no step overwrites it, and else the spare one. */
  private ItemBits read(BitField.Piece piece, Place.Var spare) {
    BitField field = piece.field();
    Expr item = field.segment().item();
    if (field.isReversedApart()) {
      steps.read(spare, item, field.limb());
      steps.swapBytes(spare, steps.bits());
      return new ItemBits(spare, piece.offset() + steps.bits() - field.width(), steps.bits());
    }
    if (!out.target().overwritesOperands()
        && Values.isRegister(item)
        && item.type().equals(steps.word())) {
      return new ItemBits((Place.Var) item, piece.offset(), field.itemBits());
    }
    steps.read(spare, item, field.limb());
    return new ItemBits(spare, piece.offset(), field.itemBits());
  }
}
