package org.loops.dsl.lowering.bits;

import static com.google.common.collect.Iterables.getLast;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the loads of a match. From the first bit that is wanted, a load takes in as many whole
 * fields as the widest access inside the pattern can, and is then no wider than those need. Near
 * the end it moves back to overlap the one before. Only a field that no access can hold is split.
 *
 * <p>Fields of 4 and 3 bytes thus take two loads of 4 bytes, at the offsets 0 and 3.
 */
final class LoadPlan {
  private final BitStorage source;
  private final int patternBytes;
  private final int widest;
  private final List<BitField> fields;
  private final List<BitLimb> loads = new ArrayList<>();

  private LoadPlan(BitStorage source, int patternBytes, int widestAccess, List<BitField> fields) {
    this.source = source;
    this.patternBytes = patternBytes;
    this.widest = Integer.highestOneBit(Math.min(patternBytes, widestAccess));
    this.fields = fields;
  }

  static List<BitLimb> of(
      BitStorage source, int patternBytes, int widestAccess, List<BitField> fields) {
    LoadPlan plan = new LoadPlan(source, patternBytes, widestAccess, fields);
    for (int index = 0; index < fields.size(); index++) {
      plan.serve(index);
    }
    return plan.loads;
  }

  private void serve(int index) {
    BitField field = fields.get(index);
    int at = field.start();
    while (at < field.end()) {
      if (loads.isEmpty() || !goesOn(getLast(loads).window(), field, at)) {
        loads.add(new BitLimb(windowFrom(index, at), new ArrayList<>()));
      }
      int end = Math.min(field.end(), getLast(loads).window().endBit());
      getLast(loads).pieces().add(new BitField.Piece(field, at, end));
      at = end;
    }
  }

  /** Whether the last window should serve the field from that bit on. */
  private boolean goesOn(BitWindow window, BitField field, int at) {
    return at < window.endBit()
        && (field.end() <= window.endBit()
            || !staysWhole(field)
            || source instanceof BitStorage.InWords);
  }

  /** Splitting costs a shift and an or, but nothing for a constant. */
  private boolean staysWhole(BitField field) {
    return !field.isConstant() && field.end() <= 8 * (field.start() / 8 + widest);
  }

  private BitWindow windowFrom(int index, int at) {
    int first = at / 8;
    if (source instanceof BitStorage.InWords words) {
      return words.windowAt(first);
    }
    int limit = 8 * (first + widest);
    int needed = at + 1;
    for (int next = index; next < fields.size() && fields.get(next).start() < limit; next++) {
      BitField field = fields.get(next);
      if (field.end() <= limit || !staysWhole(field)) {
        needed = Math.min(field.end(), limit);
      }
    }
    int bytes = accessFor((needed + 7) / 8 - first);
    return new BitWindow(Math.min(first, patternBytes - bytes), bytes, true, 0);
  }

  /** The narrowest access that holds that many bytes. */
  static int accessFor(int bytes) {
    return Integer.highestOneBit(2 * bytes - 1);
  }
}
