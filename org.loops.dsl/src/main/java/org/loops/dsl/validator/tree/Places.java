package org.loops.dsl.validator.tree;

import java.math.BigInteger;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Access;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;

/**
 * Every read and write of a place, on one path. A register array has a location for each cell, and
 * any other array has one for all its bytes, unless it is in memory.
 */
final class Places {
  private final TreeScope scope;
  private final Path path;
  private final Origin origin;
  private final Expressions expressions;
  private final ByteArrays arrays;

  Places(TreeScope scope, Path path, Origin origin, Expressions expressions) {
    this.scope = scope;
    this.path = path;
    this.origin = origin;
    this.expressions = expressions;
    this.arrays = scope.logic().arrays();
  }

  Term read(Place place) {
    if (place instanceof Place.Memory word) {
      return load(address(word), word.type().bytes());
    }
    Place.Named named = (Place.Named) place;
    Variable variable = named.variable();
    if (place.type() instanceof Type.Array) {
      return scope.residence().hasAddresses() ? address(named) : array(named);
    }
    if (place instanceof Place.Element cell) {
      return word(variable, offset(cell), cell.bytes(), cell.aligned());
    }
    Global global = scope.globals().get(variable);
    int bits = Expressions.bits(place.type());
    if (global != null) {
      return Term.constant(global.cells().get(0), bits);
    }
    Optional<Term> slot = scope.residence().address(variable);
    if (slot.isPresent()) {
      return load(slot.get(), bits / 8);
    }
    Term value = use(scope.location(variable), bits);
    if (place.type() instanceof Type.Int
        && !value.isConstant()
        && value.variables().contains(scope.side().unknownInteger())) {
      throw new Unproved(
          origin, "depends on `%s`, an `int` that a run-time loop changes".formatted(variable));
    }
    return value;
  }

  /** A word of an array, at an offset that is checked already. */
  Term word(Variable array, Term offset, int bytes, boolean aligned) {
    if (scope.residence().hasAddresses()) {
      return load(aligned(start(array).add(offset), bytes, aligned), bytes);
    }
    aligned(offset, bytes, aligned);
    int width = cellBytes(array);
    if (array.isRegisterArray() && bytes == width && isCell(array, offset)) {
      return use(scope.location(array, offset.value().intValue() / width), 8 * bytes);
    }
    return wordOf(whole(array), offset, bytes);
  }

  private Term use(Location location, int bits) {
    return path.use(location, bits, origin);
  }

  /** A word of an array that is a value. */
  Term wordOf(Term array, Term offset, int bytes) {
    Optional<Term> word = arrays.load(array, offset, bytes);
    path.check(Term.truth(word.isPresent() || !scope.isOriginal()), origin, "");
    return word.orElseGet(() -> arrays.loadUndefined(offset, bytes));
  }

  /** Cuts a word to the place's width. An array comes as the term that {@link #read} gives. */
  void write(Place place, Term value) {
    if (place instanceof Place.Memory word) {
      store(address(word), value.resize(word.type().bits(), false));
    } else if (place instanceof Place.Element cell) {
      assumeIndex(cell);
      setWord(
          cell.variable(), offset(cell), value.resize(cell.cell().bits(), false), cell.aligned());
    } else if (place instanceof Place.Named named && place.type() instanceof Type.Array) {
      setArray(named, value);
    } else if (place instanceof Place.Var whole) {
      setVariable(whole.variable(), Expressions.at(whole.type(), value));
    }
  }

  /** Writes a result that counts only where the condition holds. */
  void write(Place place, Term value, Term defined) {
    Optional<Location> register = register(place);
    if (register.isPresent()) {
      path.set(register.get(), Expressions.at(place.type(), value), defined);
    } else if (!(place instanceof Place.Discard)) {
      write(place, defined.select(value, scope.logic().variable("junk", value.bits())));
    }
  }

  /** The location that a word or a bool has to itself, if it has one. */
  Optional<Location> register(Place place) {
    if (place instanceof Place.Element cell && cell.variable().isRegisterArray()) {
      Term offset = offset(cell);
      return cell.bytes() == cellBytes(cell.variable()) && isCell(cell.variable(), offset)
          ? Optional.of(scope.location(cell.variable(), offset.value().intValue() / cell.bytes()))
          : Optional.empty();
    }
    return place instanceof Place.Var whole
            && !whole.variable().isArray()
            && !scope.globals().containsKey(whole.variable())
            && scope.residence().address(whole.variable()).isEmpty()
        ? Optional.of(scope.location(whole.variable()))
        : Optional.empty();
  }

  void setWord(Variable array, Term offset, Term word, boolean aligned) {
    int bytes = word.bits() / 8;
    if (scope.residence().hasAddresses()) {
      store(aligned(start(array).add(offset), bytes, aligned), word);
    } else if (array.isRegisterArray() && bytes == cellBytes(array) && isCell(array, offset)) {
      path.set(scope.location(array, offset.value().intValue() / bytes), word);
    } else {
      setWhole(array, arrays.store(whole(array), aligned(offset, bytes, aligned), word));
    }
  }

  private void setArray(Place.Named place, Term value) {
    Variable array = place.variable();
    int bytes = ((Type.Array) place.type()).bytes();
    if (scope.residence().hasAddresses()) {
      if (place instanceof Place.Var && array.storage().isPointer()) {
        setVariable(array, value);
      }
    } else if (place instanceof Place.Slice slice && bytes < bytes(array)) {
      setWhole(array, arrays.paste(whole(array), offset(slice), bytes, value));
    } else {
      offset(place);
      setWhole(array, value);
    }
  }

  private void setVariable(Variable variable, Term value) {
    Optional<Term> slot = scope.residence().address(variable);
    slot.ifPresent(address -> store(address, value));
    if (slot.isEmpty() || scope.residence().isMirrored(variable)) {
      path.set(scope.location(variable), value);
    }
  }

  /** Leaves a variable without a value. A pointer keeps its address, and memory its bytes. */
  void clear(Variable variable) {
    if (!scope.residence().hasAddresses() || !variable.storage().isPointer()) {
      scope.locations(variable).forEach(path::clear);
    }
  }

  Term load(Term address, int bytes) {
    path.access(false, address, bytes, origin);
    return loadAllowed(address, bytes);
  }

  /** A load of bytes whose access is noted already. */
  Term loadAllowed(Term address, int bytes) {
    Term memory = path.get(scope.memory()).orElseThrow().term();
    return scope.residence().hasAddresses()
        ? scope.residence().load(arrays, memory, address, bytes)
        : arrays.load(memory, address, bytes).orElseThrow();
  }

  void store(Term address, Term word) {
    path.access(true, address, word.bits() / 8, origin);
    Term memory = path.get(scope.memory()).orElseThrow().term();
    path.set(scope.memory(), scope.residence().store(arrays, memory, address, word));
  }

  private Term array(Place.Named place) {
    return arrays.slice(whole(place.variable()), offset(place));
  }

  private Term whole(Variable array) {
    Global global = scope.globals().get(array);
    if (global != null) {
      return scope.tables().computeIfAbsent(array, key -> table(global));
    }
    if (!array.isRegisterArray()) {
      Optional<HeldValue> value = path.get(scope.location(array));
      Term bytes = value.map(HeldValue::term).orElseGet(scope.side()::newArray);
      if (value.isEmpty()) {
        setWhole(array, bytes);
      }
      return bytes;
    }
    Term all = scope.side().newArray();
    for (int cell = 0; cell < ((Type.Array) array.type()).length(); cell++) {
      Optional<HeldValue> value = path.get(scope.location(array, cell));
      if (value.isPresent()) {
        all = arrays.store(all, pointer((long) cell * cellBytes(array)), value.get().term());
      }
    }
    return all;
  }

  private Term table(Global global) {
    return arrays.table(
        IntStream.range(0, global.bytes()).mapToObj(at -> global.read(at, 1).byteValue()).toList());
  }

  private void setWhole(Variable array, Term bytes) {
    if (!array.isRegisterArray()) {
      path.set(scope.location(array), new HeldValue(bytes, Guard.ALWAYS, bytes(array)));
      return;
    }
    clear(array);
    for (int cell = 0; cell < ((Type.Array) array.type()).length(); cell++) {
      Optional<Term> word =
          arrays.load(bytes, pointer((long) cell * cellBytes(array)), cellBytes(array));
      if (word.isPresent()) {
        path.set(scope.location(array, cell), word.get());
      }
    }
  }

  /** Where a part starts in its array, which it must not leave. */
  Term offset(Place.Named place) {
    if (!(place instanceof Place.Part part)) {
      return pointer(0);
    }
    Term index = expressions.value(part.index()).resize(scope.pointerBits(), true);
    Term offset = index.multiply(pointer(part.scale()));
    if (!scope.residence().hasAddresses()) {
      int room = bytes(part.variable()) - part.bytes();
      Term fits = room < 0 ? Term.FALSE : offset.lessThan(pointer(room + 1L), false);
      path.check(fits, origin, "may reach outside `" + part.variable() + "`");
    }
    return offset;
  }

  /** A filter compares its count with the array's length, so an offset that wraps is not enough. */
  private void assumeIndex(Place.Element cell) {
    if (scope.isOriginal() && scope.logic().comparesLanes() && cell.scale() > 1) {
      Term index = expressions.value(cell.index()).resize(scope.pointerBits(), true);
      path.check(index.lessThan(pointer(bytes(cell.variable()) / cell.scale()), false), origin, "");
    }
  }

  private Term address(Place.Named array) {
    return start(array.variable()).add(offset(array));
  }

  private Term address(Place.Memory word) {
    Term address = expressions.value(word.address()).resize(scope.pointerBits(), false);
    return aligned(address, word.type().bytes(), word.aligned());
  }

  private Term start(Variable array) {
    if (array.storage().isPointer()) {
      return scope
          .residence()
          .address(array)
          .map(slot -> load(slot, scope.pointerBits() / 8))
          .orElseGet(() -> use(scope.location(array), scope.pointerBits()));
    }
    return scope
        .residence()
        .address(array)
        .orElseThrow(() -> new Unproved(origin, "has no place for `" + array + "`"));
  }

  private Term aligned(Term address, int bytes, boolean must) {
    if (must) {
      path.check(Access.isAligned(address, bytes), origin, "may make a misaligned access");
    }
    return address;
  }

  private static boolean isCell(Variable array, Term offset) {
    return offset.isConstant()
        && offset.value().compareTo(BigInteger.valueOf(bytes(array))) < 0
        && offset.value().intValue() % cellBytes(array) == 0;
  }

  private static int bytes(Variable array) {
    return ((Type.Array) array.type()).bytes();
  }

  private static int cellBytes(Variable array) {
    return ((Type.Array) array.type()).element().bytes();
  }

  Term pointer(long number) {
    return Term.constant(number, scope.pointerBits());
  }
}
