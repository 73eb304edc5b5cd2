package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Bounds;
import org.loops.dsl.term.TwosComplement;

/** The variables of one call, and every read and write of a place. */
final class Store {
  private static final int LARGEST_ARRAY = 1 << 24;

  /** Copying an array counts as steps, so that the limit on steps also limits the time. */
  private static final int BYTES_PER_STEP = 256;

  private final CallFrame frame;
  private final Interpreter interpreter;

  /** No two variables share a {@link Bytes}, and none is handed out. */
  private final Map<Variable, RuntimeValue> variables = new HashMap<>();

  Store(CallFrame frame) {
    this.frame = frame;
    this.interpreter = frame.interpreter();
  }

  RuntimeValue read(Place place) {
    if (place instanceof Place.Var whole && !whole.variable().isArray()) {
      RuntimeValue value = variables.get(whole.variable());
      return value != null
          ? value
          : interpreter.global(whole.variable()).orElseThrow(() -> withoutValue(place));
    }
    Bytes content = content(place);
    return place.type() instanceof Type.Array
        ? content
        : new RuntimeValue.Numeric(content.number().orElseThrow(() -> withoutValue(place)));
  }

  void show(Site statement) {
    interpreter.trace().passes(statement, variables);
  }

  boolean hasValue(Variable variable) {
    return variable.isArray()
        || variables.containsKey(variable)
        || interpreter.global(variable).isPresent();
  }

  private Bytes content(Place place) {
    if (place instanceof Place.Memory access) {
      return interpreter.memory.read(address(access), access.type().bytes());
    }
    if (place instanceof Place.Part part) {
      return copy(array(part), offset(part), part.bytes(), place);
    }
    Bytes whole = array((Place.Var) place);
    return copy(whole, 0, whole.length(), place);
  }

  /** One cell of an array or a slice, which is read without the others. */
  BigInteger readCell(Place.Named cells, int index) {
    int width = ((Type.Array) cells.type()).element().bytes();
    int start = cells instanceof Place.Part part ? offset(part) : 0;
    String message = "cell %d of `%s` is read, but has no value";
    Optional<BigInteger> cell = array(cells).slice(start + index * width, width).number();
    return cell.orElseThrow(
        () ->
            new Refusal(
                Code.NO_VALUE, cells.span(), message.formatted(index, cells.span().text())));
  }

  /** In order: an index sees what the earlier places were given. */
  void write(List<Place> places, List<RuntimeValue> values) {
    for (int index = 0; index < places.size(); index++) {
      write(places.get(index), values.get(index));
    }
  }

  void write(Place place, RuntimeValue value) {
    interpreter.trace().assigned(frame.site(), place, value);
    if (place instanceof Place.Var whole) {
      RuntimeValue own =
          value instanceof Bytes array ? copy(array, 0, array.length(), place) : value;
      variables.put(whole.variable(), own.cutTo(whole.type()));
    } else if (place.type() instanceof Type.Word word) {
      fill(place, Bytes.of(((RuntimeValue.Numeric) value).value(), word.bytes()));
    } else if (value instanceof Bytes array) {
      fill(place, array);
    }
  }

  /** Leaves a place without a value. */
  void erase(Place place) {
    if (place instanceof Place.Var whole) {
      variables.remove(whole.variable());
    } else if (place.type() instanceof Type.Word word) {
      fill(place, Bytes.unset(word.bytes()));
    }
  }

  private void fill(Place place, Bytes content) {
    if (place instanceof Place.Part part) {
      array(part).paste(offset(part), content);
    } else if (place instanceof Place.Memory access) {
      interpreter.store(address(access), content, access.span());
    }
  }

  private Bytes copy(Bytes array, int from, int length, Place place) {
    interpreter.spend(length / BYTES_PER_STEP, place.span());
    return array.slice(from, length);
  }

  private Bytes array(Place.Named place) {
    Variable variable = place.variable();
    RuntimeValue value = variables.get(variable);
    if (value == null) {
      value = interpreter.global(variable).orElseGet(() -> newArray(place));
      variables.put(variable, value);
    }
    return (Bytes) value;
  }

  private Bytes newArray(Place.Named place) {
    int length = ((Type.Array) place.variable().type()).bytes();
    if (length > LARGEST_ARRAY) {
      String message = "`%s` is past the interpreter's limit of %d bytes for an array";
      throw new Refusal(
          Code.LIMIT_EXCEEDED, place.span(), message.formatted(place.variable(), LARGEST_ARRAY));
    }
    interpreter.spend(length / BYTES_PER_STEP, place.span());
    return Bytes.unset(length);
  }

  private int offset(Place.Part part) {
    BigInteger index = frame.expressions().number(part.index());
    interpreter.leakage.show(part.span(), index);
    int offset = Bounds.offset(part, index, frame.site());
    if (part instanceof Place.Element cell && cell.aligned()) {
      requireAligned(BigInteger.valueOf(offset), cell.bytes(), "the offset", part);
    }
    return offset;
  }

  private BigInteger address(Place.Memory access) {
    BigInteger address = validAddress(access.address(), access.type().bytes(), access.span());
    if (access.aligned()) {
      requireAligned(address, access.type().bytes(), "the address", access);
    }
    return address;
  }

  /** The value of an address at which so many bytes can be used. */
  BigInteger validAddress(Expr pointer, int length, Span span) {
    BigInteger address =
        TwosComplement.unsigned(frame.expressions().number(pointer), interpreter.pointer.bits());
    interpreter.leakage.show(span, address);
    if (!interpreter.memory.isValid(address, length)) {
      String message = "this %d-byte access at 0x%x is outside the memory that the run was given";
      throw new Refusal(Code.OUT_OF_BOUNDS, span, message.formatted(length, address));
    }
    return address;
  }

  private static void requireAligned(BigInteger position, int bytes, String what, Place place) {
    if ((position.intValue() & (bytes - 1)) != 0) {
      String message = "this access is `#aligned`, but %s 0x%x is no multiple of %d";
      throw new Refusal(Code.MISALIGNED, place.span(), message.formatted(what, position, bytes));
    }
  }

  private static Refusal withoutValue(Place place) {
    Object name = place instanceof Place.Var whole ? whole.variable() : place.span().text();
    return new Refusal(
        Code.NO_VALUE, place.span(), "`%s` is read, but has no value".formatted(name));
  }
}
