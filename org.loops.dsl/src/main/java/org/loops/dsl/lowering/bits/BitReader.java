package org.loops.dsl.lowering.bits;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Type.Word;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Reads segments of fixed size: one comparison for all their constants, and the loads of their
 * {@link LoadPlan}, each followed by the steps in which {@link LoadedBits} takes out its fields.
 *
 * <p>Of the loads that the comparison needs, only the first is kept for its fields, so a pattern of
 * any length needs the same few registers.
 */
final class BitReader {
  private final BitLayout pattern;
  private final BitStorage source;
  private final List<List<BitField>> fieldsBySegment = new ArrayList<>();
  private final List<BitLimb> loads;
  private final Multimap<Integer, Integer> loadsByFieldStart = ArrayListMultimap.create();
  private final Map<Integer, LoadedBits> loaded = new HashMap<>();

  BitReader(BitLayout pattern, BitStorage source, LoweredBlock out) {
    this.pattern = pattern;
    this.source = source;
    int start = 0;
    for (BitLayout.Segment segment : pattern.segments()) {
      boolean read =
          !(segment.item() instanceof Place.Discard || segment.item().type() instanceof Type.Array);
      fieldsBySegment.add(read ? BitField.of(segment, pattern.order(), start) : List.of());
      start += segment.width();
    }
    List<BitField> fields = fieldsBySegment.stream().flatMap(List::stream).toList();
    loads = LoadPlan.of(source, pattern.bytes(), new BitSteps(out).widestAccess(), fields);
    for (int index = 0; index < loads.size(); index++) {
      for (BitField.Piece piece : loads.get(index).pieces()) {
        loadsByFieldStart.put(piece.field().start(), index);
      }
    }
  }

  boolean hasConstants() {
    return pattern.items().stream().anyMatch(Expr.Constant.class::isInstance);
  }

  Expr constantsAgree(LoweredBlock out) {
    if (!hasConstants()) {
      return new Expr.Truth(true);
    }
    List<Integer> tested = loadsWithConstants();
    if (tested.size() > 1) {
      return Values.apply(BinaryOp.EQUAL, difference(tested, out), Expr.word(0, out.pointer()));
    }
    BitWindow.Constants constants = loads.get(tested.get(0)).constants();
    Word type = constants.mask() >>> Integer.SIZE == 0 ? Word.U32 : out.pointer();
    Place.Var bits = masked(tested.get(0), constants.mask(), type, out);
    return Values.apply(BinaryOp.EQUAL, bits, new BitSteps(out).constant(constants.value(), type));
  }

  /** A register that is 0 if all constants agree. The first load comes last, and is kept. */
  private Place.Var difference(List<Integer> tested, LoweredBlock out) {
    BitSteps steps = new BitSteps(out);
    Optional<Place.Var> sum = Optional.empty();
    for (int at = tested.size() - 1; at >= 0; at--) {
      loaded.clear();
      BitWindow.Constants constants = loads.get(tested.get(at)).constants();
      Place.Var bits = masked(tested.get(at), constants.mask(), out.pointer(), out);
      if (constants.value() != 0) {
        out.update(bits, BinaryOp.XOR, steps.constant(constants.value(), out.pointer()));
      }
      sum.ifPresent(later -> out.update(bits, BinaryOp.OR, later));
      sum = Optional.of(bits);
    }
    return sum.orElseThrow();
  }

  private List<Integer> loadsWithConstants() {
    return IntStream.range(0, loads.size())
        .filter(index -> loads.get(index).constants().mask() != 0)
        .boxed()
        .toList();
  }

  private Place.Var masked(int index, long mask, Word type, LoweredBlock out) {
    Place.Var register = load(index, out).register();
    Place.Var bits = out.register("tested", type);
    out.assign(bits, Values.as(type, register));
    if (mask != BitSteps.mask(Math.min(type.bits(), loads.get(index).window().top()))) {
      out.update(bits, BinaryOp.AND, new BitSteps(out).constant(mask, type));
    }
    return bits;
  }

  void extractAll(LoweredBlock out) {
    extractAll(Map.of(), out);
  }

  /** Sets the items from first to last, and adds extra code after the segments of these numbers. */
  void extractAll(Map<Integer, Consumer<LoweredBlock>> afterSegment, LoweredBlock out) {
    int start = 0;
    for (int index = 0; index < fieldsBySegment.size(); index++) {
      BitLayout.Segment segment = pattern.segments().get(index);
      if (segment.item() instanceof Place.Named item) {
        if (item.type() instanceof Type.Array type) {
          out.assign(item, ((BitStorage.InArray) source).slice(start / 8, type));
        } else {
          assign(item, segment.signed(), fieldsBySegment.get(index), out);
        }
      }
      afterSegment.getOrDefault(index, nothing -> {}).accept(out);
      start += segment.width();
    }
  }

  private void assign(Place.Named item, boolean signed, List<BitField> fields, LoweredBlock out) {
    BitSteps steps = new BitSteps(out);
    boolean inPlace = Values.isRegister(item) && item.type().equals(out.pointer());
    Place.Var[] limbs = new Place.Var[Math.max(1, ((Word) item.type()).bits() / Long.SIZE)];
    for (BitField field : fields) {
      limbs[field.limb()] = inPlace ? (Place.Var) item : steps.register("field");
      extract(field, limbs[field.limb()], out);
    }
    if (fields.size() < limbs.length) {
      Place.Var fill =
          out.hold("fill", signed ? limbs[fields.size() - 1] : Expr.word(0, out.pointer()));
      steps.shiftRight(fill, signed ? Long.SIZE - 1 : 0, true);
      Arrays.fill(limbs, fields.size(), limbs.length, fill);
    }
    steps.write(item, steps.joined(List.of(limbs)));
  }

  private void extract(BitField field, Place.Var result, LoweredBlock out) {
    BitSteps steps = new BitSteps(out);
    boolean first = true;
    for (int index : loadsByFieldStart.get(field.start())) {
      LoadedBits load = load(index, out);
      Place.Var part = first ? result : steps.register("part");
      load.takeNext(part, out);
      if (!first) {
        out.update(result, BinaryOp.OR, part);
      }
      first = false;
    }
    if (field.isReversedApart()) {
      steps.swapBytes(result, steps.bits());
      steps.shiftRight(result, steps.bits() - field.width(), field.isSigned());
    }
  }

  private LoadedBits load(int index, LoweredBlock out) {
    return loaded.computeIfAbsent(index, unused -> load(loads.get(index), out));
  }

  private LoadedBits load(BitLimb limb, LoweredBlock out) {
    BitWindow window = limb.window();
    Place.Var register = out.register(window.name(), out.pointer());
    if (source instanceof BitStorage.InWords words) {
      new BitSteps(out).read(register, words.wordOf(window), words.limbOf(window));
    } else {
      Place bytes = ((BitStorage.InMemory) source).word(window.start(), window.bytes());
      out.assign(register, Values.as(out.pointer(), bytes));
    }
    return new LoadedBits(register, limb);
  }
}
