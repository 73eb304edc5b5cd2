package org.loops.dsl.x86.vector;

import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.x86.vector.BlockShape.HALF_BYTES;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Appending;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.legality.Filter;
import org.loops.dsl.x86.isa.InstructionSet;

/**
 * Appends the elements of two groups. A shuffle from a table moves those that pass into the low
 * lanes, and one store writes a whole <i>window</i> at the count. The next store overwrites what
 * lies beyond them, and the last puts back the cells that were there. Near the limit, each window
 * stays inside the array instead, and is blended with its old cells.
 */
final class FilterCode {

  /** The rest of a block's groups get no more from sharing the store that puts cells back. */
  static final int GROUPS = 2;

  private static final Type.Word HALF = Type.Word.of(BlockShape.HALF_BITS);
  private static final int CLEAR = 0x80;

  /** Twice a set of lanes is an index that an address can scale to its shuffle. */
  private static final int SET_STEP = 2;

  /**
   * The variables of a group.
   *
   * @param taken how many of those that have passed come before the limit
   */
  private record Packing(
      FilterLanes.Group group,
      Place.Var values,
      Place.Var packed,
      Place.Var passed,
      Place.Var taken) {}

  private final Filter filter;
  private final int window;
  private final Place.Var array;
  private final Place.Var count;
  private final Place.Var mask;
  private final Expr table;
  private final Place.Var shuffles;
  private final List<Packing> packings = new ArrayList<>();

  /** The mask has a bit for each byte of the groups' conditions. */
  FilterCode(
      Filter filter,
      List<FilterLanes.Group> groups,
      List<Place.Var> values,
      Place.Var mask,
      VectorLiterals literals,
      CodeBuffer out) {
    this.filter = filter;
    this.window = window(filter);
    this.array = filter.array().at(out.span());
    this.mask = mask;
    this.count =
        Values.isRegister(filter.count()) && filter.count().type().equals(out.word)
            ? (Place.Var) filter.count()
            : out.register("count", out.word);
    this.table = literals.table("packings", contents(), out.span());
    this.shuffles =
        new Variable("shuffles", table.type(), Storage.REG_PTR, true, Annotations.NONE, out.span())
            .at(out.span());
    for (FilterLanes.Group group : groups) {
      packings.add(
          new Packing(
              group,
              values.get(packings.size()),
              out.register("packed", HALF),
              out.register("passed", out.word),
              out.register("taken", out.word)));
    }
  }

  /** How many cells a store writes. A table for 16 would be too large. */
  static int window(Filter filter) {
    return Math.min(Byte.SIZE, HALF_BYTES / filter.cell().bytes());
  }

  private int windowBytes() {
    return window * filter.cell().bytes();
  }

  /**
   * A shuffle for each set of lanes. Then two pairs of rows, in which a window slides: one moves
   * lanes up, and one clears the top lanes. Last the size of each set, since POPCNT is not on
   * Intel's DOIT list.
   */
  private List<Integer> contents() {
    int size = filter.cell().bytes();
    List<Integer> bytes = new ArrayList<>();
    for (int set = 0; set < 1 << window; set++) {
      for (int at = 0; at < windowBytes(); at++) {
        if ((set >> (at / size) & 1) == 1) {
          bytes.add(at);
        }
      }
      bytes.addAll(Collections.nCopies((set + 1) * HALF_BYTES - bytes.size(), CLEAR));
    }
    IntStream.range(0, 2 * HALF_BYTES)
        .forEach(at -> bytes.add(at < windowBytes() ? CLEAR : at - windowBytes()));
    IntStream.range(0, 2 * HALF_BYTES).forEach(at -> bytes.add(at < windowBytes() ? 0 : CLEAR));
    IntStream.range(0, SET_STEP << window)
        .forEach(at -> bytes.add(Integer.bitCount(at / SET_STEP)));
    return bytes;
  }

  /** Straight-line code that takes about as long, and needs as many vector registers. */
  void outline(CodeBuffer out) {
    pack(packings, out);
    blend(packings.get(0), count, out);
    packings.stream().skip(1).forEach(each -> store(cells(count, 0), each.packed(), out));
  }

  void write(CodeBuffer out) {
    loadCount(out);
    Expr limit = filter.end(count, out);
    out.either(
        apply(BinaryOp.LESS, count, limit),
        open -> {
          pack(packings, open);
          open.either(
              hasRoom(limit, open),
              roomy -> takeAll(limit, roomy),
              tight -> packings.forEach(each -> takeUpTo(limit, each, tight)));
        },
        full -> takeNone(limit, full));
  }

  private void loadCount(CodeBuffer out) {
    if (!count.equals(filter.count())) {
      Type.Word plain = Type.Word.of(((Type.Word) filter.count().type()).bits());
      out.assign(count, Values.as(out.word, Values.as(plain, filter.count())));
    }
  }

  private void pack(List<Packing> some, CodeBuffer out) {
    int sizes = (HALF_BYTES << window) + 4 * HALF_BYTES;
    out.assign(shuffles, table);
    for (Packing each : some) {
      Place.Var passes = out.hold("passes", Values.as(out.word, mask));
      int shift = each.group().place() - Integer.numberOfTrailingZeros(SET_STEP);
      if (shift != 0) {
        out.update(passes, shift < 0 ? BinaryOp.SHIFT_LEFT : BinaryOp.SHIFT_RIGHT, Math.abs(shift));
      }
      out.update(passes, BinaryOp.AND, Node.mask(each.group().lanes()) * SET_STEP);
      Place shuffle = at(shuffles, HALF_BYTES / SET_STEP, passes, 0, HALF);
      run("VPSHUFB_128", each.packed(), out, each.values(), shuffle);
      out.assign(each.passed(), Values.as(out.word, at(shuffles, 1, passes, sizes, Type.Word.U8)));
    }
  }

  /** Whether a window after all that have passed ends before the limit. */
  private Expr hasRoom(Expr limit, CodeBuffer out) {
    Place.Var end = out.hold("end", count);
    packings.forEach(each -> out.update(end, BinaryOp.ADD, each.passed()));
    out.advance(end, window);
    return apply(BinaryOp.LESS_OR_EQUAL, end, limit);
  }

  private void takeAll(Expr limit, CodeBuffer out) {
    packings.forEach(each -> out.assign(each.taken(), each.passed()));
    hinted(packings, limit, List.of(), new Expr.Truth(true), this::storeAll, out);
  }

  private void storeAll(CodeBuffer out) {
    Place.Var end = out.hold("end", count);
    packings.forEach(each -> out.update(end, BinaryOp.ADD, each.taken()));
    Place.Var saved = load(cells(end, 0), out);
    for (Packing each : packings) {
      store(cells(count, 0), each.packed(), out);
      out.update(count, BinaryOp.ADD, each.taken());
    }
    store(cells(count, 0), saved, out);
  }

  private void takeUpTo(Expr limit, Packing packing, CodeBuffer out) {
    Place.Var room = out.hold("room", limit);
    out.update(room, BinaryOp.SUBTRACT, count);
    out.assign(packing.taken(), out.least("taken", room, packing.passed()));
    Place.Var rest = out.hold("rest", out.constant(filter.capacity()));
    out.update(rest, BinaryOp.SUBTRACT, count);
    Place.Var ahead = (Place.Var) out.least("ahead", rest, out.constant(window));
    Expr fits = apply(BinaryOp.LESS_OR_EQUAL, packing.taken(), ahead);
    hinted(List.of(packing), limit, List.of(ahead), fits, code -> blend(packing, ahead, code), out);
  }

  /** Writes the window that has so many cells from the count on. */
  private void blend(Packing packing, Place.Var ahead, CodeBuffer out) {
    int size = filter.cell().bytes();
    int slides = HALF_BYTES << window;
    out.assign(shuffles, table);
    Place.Var order = out.hold("order", at(shuffles, size, ahead, slides, HALF));
    Place.Var spare = out.hold("spare", ahead);
    out.update(spare, BinaryOp.SUBTRACT, packing.taken());
    out.update(count, BinaryOp.ADD, packing.taken());
    run("VPOR_128", order, out, order, at(shuffles, size, spare, slides + 2 * HALF_BYTES, HALF));
    Place.Var end = out.hold("end", spare);
    out.update(end, BinaryOp.ADD, count);
    Place.Var moved = out.register("moved", HALF);
    run("VPSHUFB_128", moved, out, packing.packed(), order);
    Place place = cells(end, -windowBytes());
    run("BLENDV_16u8", moved, out, moved, load(place, out), order);
    store(place, moved, out);
  }

  /** This leaves only a hint. */
  private void takeNone(Expr limit, CodeBuffer out) {
    List<Statement> before =
        out.block(code -> packings.forEach(each -> code.assign(each.taken(), code.constant(0))));
    Expr sum =
        packings.stream()
            .<Expr>map(Packing::taken)
            .reduce((one, other) -> apply(BinaryOp.ADD, one, other))
            .orElseThrow();
    Expr isNone = apply(BinaryOp.EQUAL, sum, out.constant(0));
    out.add(hint(packings, limit, before, new Appending.Stores(List.of(), List.of(), isNone), out));
  }

  /** Adds code that stores those groups, if the condition holds, and tells the validator so. */
  private void hinted(
      List<Packing> some,
      Expr limit,
      List<Place.Var> others,
      Expr condition,
      Consumer<CodeBuffer> content,
      CodeBuffer out) {
    List<Statement> before = List.of(noted(array, out), noted(filter.count(), out));
    List<Statement> stores =
        out.block(
            code -> {
              loadCount(code);
              content.accept(code);
              if (!count.equals(filter.count())) {
                code.assign(filter.count(), Values.as(filter.count().type(), count));
              }
            });
    out.addAll(stores);
    out.add(hint(some, limit, before, new Appending.Stores(stores, others, condition), out));
  }

  /** Keeps a value for the validator, and gives the statement that puts it back. */
  private static Statement noted(Place.Named place, CodeBuffer out) {
    Place.Var note = Checkpoint.noteFor(place);
    out.add(Checkpoint.note(note, place));
    return new Statement.Assign(place, note, out.site());
  }

  private Statement hint(
      List<Packing> some,
      Expr limit,
      List<Statement> before,
      Appending.Stores stores,
      CodeBuffer out) {
    List<Appending.Group> groups =
        some.stream()
            .map(
                each ->
                    new Appending.Group(
                        out.block(code -> pack(List.of(each), code)),
                        each.values(),
                        each.packed(),
                        each.passed(),
                        each.taken(),
                        each.group().place(),
                        each.group().iterations()))
            .toList();
    return new Appending(
            array,
            filter.count(),
            limit,
            mask,
            filter.cell().bytes(),
            window,
            before,
            groups,
            stores)
        .toStatement();
  }

  private Place.Var load(Place place, CodeBuffer out) {
    Place.Var vector = out.register("cells", HALF);
    if (windowBytes() < HALF_BYTES) {
      run("VMOV_64", vector, out, place);
    } else {
      out.assign(vector, place);
    }
    return vector;
  }

  private void store(Place place, Place.Var vector, CodeBuffer out) {
    if (windowBytes() < HALF_BYTES) {
      run("VPEXTR_64", place, out, vector, Expr.word(0, Type.Word.U8));
    } else {
      out.assign(place, vector);
    }
  }

  private Place cells(Place.Var index, int offset) {
    return at(array, filter.cell().bytes(), index, offset, Type.Word.of(8 * windowBytes()));
  }

  /** The word that starts {@code scale * index + offset} bytes into an array. */
  private static Place at(Place.Var array, int scale, Place.Var index, int offset, Type.Word word) {
    Expr scaled =
        scale == 1
            ? Values.asInt(index)
            : apply(BinaryOp.MULTIPLY, Expr.integer(scale), Values.asInt(index));
    Expr distance = Expr.integer(Math.abs(offset));
    Expr start = offset < 0 ? Values.minus(scaled, distance) : Values.plus(scaled, distance);
    return new Place.Element(array.variable(), start, word, false, false, array.span());
  }

  private static void run(String name, Place result, CodeBuffer out, Expr... inputs) {
    Operator row = new Operator.Intrinsic(InstructionSet.get(name));
    out.add(new Statement.Operation(List.of(result), row, List.of(inputs), out.site()));
  }
}
