package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitLayout;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;

/**
 * Runs one match or construction on one path.
 *
 * @param writes what the match has taken so far, which is written only if all of it succeeds
 * @param sides collects the paths on which it fails, and at last the one on which it succeeds
 */
record PatternEffects(
    Exploration exploration, AbstractState path, List<PatternEffects.Write> writes, Sides sides)
    implements OnPath {
  record Write(Place item, AbstractValue value) {}

  PatternEffects(Exploration exploration, AbstractState path) {
    this(exploration, path, new ArrayList<>(), new Sides());
  }

  /** The paths on which it matches have the items set. */
  Sides match(BitMatch match) {
    boolean mayMatch =
        match.source() instanceof BitMatch.Raw raw
            ? matchMemory(match, raw)
            : take(match.pattern(), Optional.of(((BitMatch.Whole) match.source()).value()));
    if (mayMatch) {
      writes.forEach(write -> places().write(write.item(), write.value()));
      sides.yes().add(path);
    }
    return sides;
  }

  private boolean matchMemory(BitMatch match, BitMatch.Raw raw) {
    int fixed = match.layouts().stream().mapToInt(BitLayout::bytes).sum();
    LinearForm spare =
        raw.length()
            .map(length -> expressions().numberAt(length.type(), length).plus(-fixed))
            .orElse(LinearForm.ZERO);
    LinearForm offset = LinearForm.ZERO;
    for (int at = 0; at < match.layouts().size(); at++) {
      BitLayout layout = match.layouts().get(at);
      boolean isLast = at == match.runs().size();
      if (!passes(spare) || (isLast && !match.isOpen() && !passes(spare.negated()))) {
        return false;
      }
      if (layout.bytes() > 0) {
        addresses().touch(raw.address(), offset, layout.bytes(), match.site().span());
      }
      if (!take(layout, Optional.empty())) {
        return false;
      }
      offset = offset.plus(layout.bytes());
      if (!isLast) {
        LinearForm length = lengthOf(match.runs().get(at));
        writes.add(new Write(match.runs().get(at).address(), address(raw, offset)));
        spare = spare.minus(length);
        offset = offset.plus(length);
      }
    }
    if (match.rest().isPresent()) {
      writes.add(new Write(match.rest().get().address(), address(raw, offset)));
      writes.add(new Write(match.rest().get().length(), spare));
    }
    return true;
  }

  private LinearForm address(BitMatch.Raw raw, LinearForm offset) {
    return expressions().formAt(exploration.pointer, raw.address()).plus(offset);
  }

  /** The length may name an earlier item of the pattern, and then means the value just matched. */
  private LinearForm lengthOf(BitMatch.Run run) {
    Map<Expr, Place.Var> fields = new HashMap<>();
    for (Write write : writes) {
      if (write.item() instanceof Place.Named item && write.value() instanceof LinearForm bits) {
        Place.Var fresh =
            Site.at(item.span()).variable(item.span().text(), item.type(), Storage.REG);
        Place.Var field = fields.computeIfAbsent(Shapes.of(item), shape -> fresh);
        path.set(field.variable(), bits);
      }
    }
    LinearForm length =
        expressions().numberAt(run.length().type(), Shapes.replace(run.length(), fields));
    fields.values().forEach(field -> path.erase(field.variable()));
    return modular().read(length, exploration.pointer.bits(), false, facts());
  }

  /** Forks off a failing path where the margin is negative. Tells whether the match can go on. */
  private boolean passes(LinearForm margin) {
    exploration.findings().tested(margin);
    facts().assume(margin.complement()).ifPresent(facts -> sides.no().add(path.fork(facts)));
    Optional<Facts> passing = facts().assume(margin);
    passing.ifPresent(path::learn);
    return passing.isPresent();
  }

  /** Matches segments against a word or an array, or against raw memory if there is no source. */
  private boolean take(BitLayout layout, Optional<Expr> source) {
    Optional<AbstractValue> stream = source.map(whole -> expressions().value(whole));
    int position = 0;
    for (BitLayout.Segment segment : layout.segments()) {
      if (!(segment.item() instanceof Place.Discard)) {
        AbstractValue value =
            stream.isPresent()
                ? extract(layout, segment, position, stream.get(), source.get())
                : anyField(segment);
        if (segment.item() instanceof Expr.Constant constant) {
          LinearForm excess = ((LinearForm) value).plus(constant.value().negate());
          if (!passes(excess) || !passes(excess.negated())) {
            return false;
          }
        } else {
          writes.add(new Write((Place) segment.item(), value));
        }
      }
      position += segment.width();
    }
    return true;
  }

  private AbstractValue extract(
      BitLayout layout,
      BitLayout.Segment segment,
      int position,
      AbstractValue stream,
      Expr source) {
    int width = segment.width();
    if (stream instanceof AbstractArray array) {
      LinearForm first = LinearForm.of(position / Byte.SIZE);
      if (segment.item().type() instanceof Type.Array slice) {
        return array.slice(first, slice, facts());
      }
      int bytes = Math.floorDiv(position % Byte.SIZE + width + Byte.SIZE - 1, Byte.SIZE);
      places().requireValues(array, first, bytes, source);
      return anyField(segment);
    }
    boolean msb = layout.order() == BitLayout.Order.MSB;
    if ((msb && segment.little()) || segment.item().type() instanceof Type.Array) {
      return anyField(segment);
    }
    int low = msb ? ((Type.Word) source.type()).bits() - position - width : position;
    LinearForm field = modular().field((LinearForm) stream, low, width, facts());
    return modular().read(field, width, segment.signed(), facts());
  }

  private AbstractValue anyField(BitLayout.Segment segment) {
    return segment.item().type() instanceof Type.Array array
        ? AbstractArray.arbitrary(array)
        : exploration.unknowns.data(Interval.ofWord(segment.width(), segment.signed()));
  }

  void build(BitBuild build) {
    BitLayout layout = build.pattern();
    // The segments as one number, so that a word target keeps their range and stride.
    LinearForm gathered = LinearForm.ZERO;
    int position = 0;
    for (BitLayout.Segment segment : layout.segments()) {
      int width = segment.width();
      boolean msb = layout.order() == BitLayout.Order.MSB;
      AbstractValue item = expressions().valueAt(Type.Word.of(width), segment.item());
      if (item instanceof AbstractArray array) {
        places().requireValues(array, LinearForm.ZERO, array.initialised().size(), segment.item());
      }
      if (!build.raw() && build.target().type() instanceof Type.Word) {
        LinearForm bits =
            item instanceof LinearForm word && !(msb && segment.little())
                ? modular().field(word, 0, width, facts())
                : exploration.unknowns.word(width);
        int below = msb ? Byte.SIZE * layout.bytes() - position - width : position;
        gathered = modular().shortened(gathered.plus(bits.times(Modular.power(below))), facts());
      }
      position += width;
    }
    if (build.raw() && build.target() instanceof Place.Memory start) {
      addresses().touch(start.address(), LinearForm.ZERO, layout.bytes(), start.span());
    } else {
      Type type = build.target().type();
      places().fill(build.target(), type instanceof Type.Word ? gathered : places().anything(type));
    }
  }
}
