package org.loops.dsl.checks.safety;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Initialised;
import org.loops.dsl.checks.safety.domain.Initialised.Extent;
import org.loops.dsl.checks.safety.domain.Interval;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Modular;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Every read and write of a place, with the checks of bounds, alignment and initialisation. */
record PlaceAccess(Exploration exploration, AbstractState path) implements OnPath {
  private static final int PARTS_PER_STEP = 40;

  AbstractValue read(Place place) {
    if (place instanceof Place.Var whole) {
      return whole.variable().isArray() ? array(whole) : scalar(whole);
    }
    if (place instanceof Place.Memory word) {
      addresses().touch(word);
      return anything(word.type());
    }
    Place.Part part = (Place.Part) place;
    LinearForm offset = expressions().form(part.index()).times(part.scale());
    if (!isInside(part, offset)) {
      return anything(part.type());
    }
    AbstractArray array = array(part);
    exploration.spend(offset.isConstant() ? 0 : array.parts() / PARTS_PER_STEP);
    if (part.type() instanceof Type.Array slice) {
      return array.slice(offset, slice, facts()).with(addresses().placeOf(array, offset));
    }
    requireValues(array, offset, part.bytes(), part);
    return array.contents().read(offset, part.bytes(), facts(), exploration.unknowns);
  }

  private AbstractValue scalar(Place.Var place) {
    Variable variable = place.variable();
    Optional<AbstractValue> value = path.get(variable).or(() -> exploration.global(variable));
    if (value.isEmpty()) {
      String message = "`%s` is read, but may have no value";
      exploration.alarm(Code.MAY_HAVE_NO_VALUE, place.span(), () -> message.formatted(variable));
      path.set(variable, anything(variable.type()));
      return path.get(variable).orElseThrow();
    }
    exploration.note(place, value.get(), path);
    return value.get();
  }

  private AbstractArray array(Place.Named place) {
    Variable variable = place.variable();
    return (AbstractArray)
        path.get(variable)
            .or(() -> exploration.global(variable))
            .orElseGet(() -> AbstractArray.blank(variable));
  }

  AbstractValue anything(Type type) {
    if (type instanceof Type.Array array) {
      return AbstractArray.arbitrary(array);
    }
    if (type instanceof Type.Word word) {
      return exploration.unknowns.word(word.bits());
    }
    return type instanceof Type.Bool
        ? exploration.unknowns.truth()
        : exploration.unknowns.data(Interval.ALL);
  }

  /** Raises an alarm at {@code source} unless these bytes of the array have values. */
  void requireValues(AbstractArray array, LinearForm offset, int bytes, Expr source) {
    Facts facts = facts();
    if (array.initialised().coversEach(offset, bytes, facts)) {
      return;
    }
    String owner = source instanceof Place.Element cell ? "`" + cell.variable() + "`" : "it";
    Span span = source instanceof Place place ? place.span() : exploration.site().span();
    Extent wanted = Extent.of(offset, bytes);
    Supplier<String> message =
        () ->
            "`" + span.text() + "` is read, but " + gap(array.initialised(), wanted, owner, facts);
    exploration.alarm(Code.MAY_HAVE_NO_VALUE, span, message);
  }

  /** For a message: the first of the wanted bytes that may have no value. */
  static String gap(Initialised known, Extent wanted, String owner, Facts facts) {
    Interval bytes = known.firstGap(wanted, facts);
    return "%s %s of %s may have no value"
        .formatted(bytes.single().isPresent() ? "byte" : "bytes", bytes, owner);
  }

  /** Writes from left to right, so an index sees the earlier writes. */
  void write(List<Place> targets, List<? extends AbstractValue> values) {
    for (int index = 0; index < targets.size(); index++) {
      write(targets.get(index), values.get(index));
    }
  }

  void write(Place place, AbstractValue value) {
    AbstractValue kept =
        place.type() instanceof Type.Word word
            ? Modular.cut((LinearForm) value, word.bits())
            : value;
    if (place instanceof Place.Var whole) {
      path.set(whole.variable(), kept);
      exploration.note(whole, kept, path);
    } else if (place instanceof Place.Memory word) {
      addresses().touch(word);
    } else if (place instanceof Place.Part part) {
      LinearForm offset = expressions().form(part.index()).times(part.scale());
      if (isInside(part, offset)) {
        AbstractArray array = array(part);
        exploration.spend(array.parts() / PARTS_PER_STEP);
        path.set(
            part.variable(),
            kept instanceof AbstractArray slice
                ? array.paste(offset, slice, facts())
                : array.write(offset, part.bytes(), (LinearForm) kept, facts()));
      }
    }
  }

  /** Writes a result of a call or an operation, whose type may be narrower than the target's. */
  void receive(Place target, AbstractValue result, Type type) {
    if (!(target instanceof Place.Discard)) {
      write(
          target,
          result instanceof LinearForm word
              ? expressions().widened(word, type, target.type())
              : result);
    }
  }

  /** Like {@link #write}, but copies an array byte by byte, so the target keeps its placement. */
  void fill(Place place, AbstractValue value) {
    write(
        place,
        value instanceof AbstractArray bytes && place instanceof Place.Var whole
            ? bytes.with(array(whole).placement())
            : value);
  }

  /** Checks the access, and tells whether the path can go on with it. */
  private boolean isInside(Place.Part part, LinearForm offset) {
    int size = ((Type.Array) part.variable().type()).bytes();
    Interval allowed = Interval.of(0, (long) size - part.bytes());
    Function<Interval, String> message = values -> outside(part, values);
    boolean isProved =
        exploration.require(path, offset, allowed, Code.MAY_BE_OUT_OF_BOUNDS, part.span(), message);
    if (part instanceof Place.Element cell && cell.aligned()) {
      addresses().requireAligned(cell, array(cell), offset);
    }
    return isProved || facts().provesWithin(offset, allowed);
  }

  private static String outside(Place.Part part, Interval offsets) {
    Type.Array type = (Type.Array) part.variable().type();
    Expr index = part.index();
    while (index instanceof Expr.Convert convert) {
      index = convert.operand();
    }
    String name =
        index instanceof Place place && part.span().contains(place.span())
            ? "`" + place.span().text() + "`"
            : "the index";
    String taken =
        part instanceof Place.Slice || !part.scaled() || part.bytes() != type.element().bytes()
            ? ", the access takes %d bytes".formatted(part.bytes())
            : "";
    Interval indices = offsets.floorDivide(BigInteger.valueOf(part.scale()));
    String cells = type.length() + (type.length() == 1 ? " cell" : " cells");
    return "%s may be %s%s, and `%s` has %s"
        .formatted(name, indices, taken, part.variable(), taken.isEmpty() ? cells : type.bytes());
  }
}
