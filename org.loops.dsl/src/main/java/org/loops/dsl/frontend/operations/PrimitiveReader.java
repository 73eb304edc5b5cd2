package org.loops.dsl.frontend.operations;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Operator.Kind;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.Name;

/** One use of an operation of the language itself, such as {@code #copy} or {@code #spill}. */
public record PrimitiveReader(
    Context context,
    OperationBuilder operations,
    IntrinsicCall call,
    Site site,
    List<Statement> out) {
  /** A primitive, with the size in its name. */
  public record Use(Kind kind, OptionalInt bits) {
    private static final Map<String, Kind> SIZED =
        Map.ofEntries(
            Map.entry("adc", Kind.ADD_WITH_CARRY),
            Map.entry("sbb", Kind.SUBTRACT_WITH_BORROW),
            Map.entry("mulu", Kind.WIDE_MULTIPLY),
            Map.entry("set0", Kind.SET0),
            Map.entry("swap", Kind.SWAP),
            Map.entry("copy", Kind.COPY),
            Map.entry("protect", Kind.PROTECT));

    /** All others are called as their kinds are. */
    private static final Map<String, Kind> UNSIZED =
        Maps.uniqueIndex(
            EnumSet.complementOf(EnumSet.copyOf(SIZED.values())),
            kind -> kind.name().toLowerCase(Locale.ROOT));

    private static final Set<String> SIZES = Set.of("8", "16", "32", "64", "128", "256");

    static Optional<Use> of(String name) {
      int split = name.lastIndexOf('_');
      if (split > 0 && SIZES.contains(name.substring(split + 1))) {
        OptionalInt bits = OptionalInt.of(Integer.parseInt(name.substring(split + 1)));
        return Optional.ofNullable(SIZED.get(name.substring(0, split)))
            .map(kind -> new Use(kind, bits));
      }
      return Optional.ofNullable(SIZED.getOrDefault(name, UNSIZED.get(name)))
          .map(kind -> new Use(kind, OptionalInt.empty()));
    }

    public static Stream<String> names() {
      return Stream.concat(SIZED.keySet().stream(), UNSIZED.keySet().stream()).sorted();
    }
  }

  /** A primitive with its typed inputs, before it meets the left side. */
  private record Applied(int bits, List<Expr> inputs, List<Flag> flags, List<Type> results) {}

  void add(Use use, Targets targets) {
    Applied applied = apply(use, targets);
    Operator operator = new Operator.Primitive(use.kind(), applied.bits());
    OperationBuilder.Results results =
        new OperationBuilder.Results(
            applied.flags(), applied.results(), List.of(), OperationBuilder.nameOf(call));
    if (use.kind() == Kind.UNSPILL && targets.places().isEmpty()) {
      List<Place> restored = applied.inputs().stream().map(Place.class::cast).toList();
      out.add(new Statement.Operation(restored, operator, List.of(), site));
    } else {
      operations.add(targets, operator, applied.inputs(), results, site, out);
    }
  }

  private Applied apply(Use use, Targets targets) {
    Type msf = context.pointer;
    Type.Word word = Type.Word.of(use.bits().orElse(registerBits()));
    List<Flag> carry = context.target.flag(Flag.Role.CARRY).stream().toList();
    return switch (use.kind()) {
      case ADD_WITH_CARRY, SUBTRACT_WITH_BORROW ->
          fixed(word, List.of(word, word, Type.BOOL), carry, List.of(word));
      case WIDE_MULTIPLY -> fixed(word, List.of(word, word), List.of(), List.of(word, word));
      case SET0 -> zero(word);
      case INIT_MSF -> fixed(word, List.of(), List.of(), List.of(msf));
      case UPDATE_MSF -> fixed(word, List.of(Type.BOOL, msf), List.of(), List.of(msf));
      case MOV_MSF -> fixed(word, List.of(msf), List.of(), List.of(msf));
      case PROTECT -> fixed(word, List.of(word, msf), List.of(), List.of(word));
      case PROTECT_PTR -> protectPointer();
      case SWAP -> swap(use);
      case COPY -> copy(use, targets);
      case RANDOMBYTES -> randomBytes();
      case DECLASSIFY -> unsized(List.of(first(1).expr()));
      case SPILL, UNSPILL -> unsized(call.getArguments().stream().map(this::register).toList());
    };
  }

  /** Its flags are those of x86, the parity among them. */
  private Applied zero(Type.Word word) {
    if (context.target.flag(Flag.Role.PARITY).isEmpty()) {
      throw context
          .refusal(Code.MISSING_FEATURE, call, "this processor has no `#set0`")
          .cure("assign `0`");
    }
    List<Flag> flags = Type.isVector(word) ? List.of() : context.target.flags();
    return fixed(word, List.of(), flags, List.of(word));
  }

  private int registerBits() {
    return context.pointer.bits();
  }

  private Applied fixed(Type.Word word, List<Type> inputs, List<Flag> flags, List<Type> results) {
    return new Applied(word.bits(), operations.arguments(call, inputs), flags, results);
  }

  private Applied unsized(List<Expr> inputs, Type... results) {
    return new Applied(registerBits(), inputs, List.of(), List.of(results));
  }

  private Typed first(int ofArguments) {
    operations.requireArguments(call, ofArguments);
    return operations.expressions().typed(call.getArguments().get(0));
  }

  private Place.Named array(Typed argument) {
    if (argument.expr() instanceof Place.Named array && array.type() instanceof Type.Array) {
      return array;
    }
    String message =
        "%s takes an array or a slice, but %s is `%s`"
            .formatted(OperationBuilder.nameOf(call), argument.subject(), argument.type());
    throw new Refusal(Code.TYPE_MISMATCH, argument.span(), message);
  }

  private Applied protectPointer() {
    Place.Named pointer = array(first(2));
    Expr msf = operations.expressions().as(context.pointer, call.getArguments().get(1));
    return unsized(List.of(pointer, msf), pointer.type());
  }

  private Applied swap(Use use) {
    Typed left = first(2);
    Type type = use.bits().isPresent() ? Type.Word.of(use.bits().getAsInt()) : left.type();
    if (type instanceof Type.Bool || type instanceof Type.Int) {
      String message = "`#swap` takes words or arrays, but %s is `%s`";
      throw new Refusal(Code.TYPE_MISMATCH, left.span(), message.formatted(left.subject(), type));
    }
    List<Expr> inputs =
        List.of(
            operations.expressions().conversions().to(type, left),
            operations.expressions().as(type, call.getArguments().get(1)));
    int bits = type instanceof Type.Word word ? word.bits() : registerBits();
    return new Applied(bits, inputs, List.of(), List.of(type, type));
  }

  /**
   * Without a size, it copies whole registers as jasminc does, or else cell by cell. Where words
   * must be aligned, it moves no more than the narrower cell of its two arrays.
   */
  private Applied copy(Use use, Targets targets) {
    Place.Named source = array(first(1));
    Type.Array type = (Type.Array) source.type();
    int cellBits = type.element().bits();
    int narrowest = cellBits;
    boolean inMemory = !source.variable().isRegisterArray();
    for (Place target : targets.places()) {
      if (target instanceof Place.Named array && array.type() instanceof Type.Array cells) {
        PlaceReader.requireWritableThrough(array);
        cellBits = array.variable().isRegisterArray() ? cells.element().bits() : cellBits;
        narrowest = Math.min(narrowest, cells.element().bits());
        inMemory &= !array.variable().isRegisterArray();
      }
    }
    int widest = context.target.allowsMisalignment() ? cellBits : narrowest;
    boolean inWords =
        widest < registerBits()
            ? context.target.allowsMisalignment() && type.bytes() % context.pointer.bytes() == 0
            : !context.target.hasRegisterFor(widest);
    int bits = use.bits().orElse(!inMemory ? cellBits : inWords ? registerBits() : widest);
    if (use.bits().isEmpty() && bits != registerBits() && !(inMemory && bits > registerBits())) {
      context.transcriber.liberty(site.span());
    }
    if (type.bytes() % (bits / Byte.SIZE) != 0) {
      String message = "a `%s` cannot be copied in whole words of %d bits".formatted(type, bits);
      throw context.refusal(Code.TYPE_MISMATCH, call, message);
    }
    return new Applied(bits, List.of(source), List.of(), List.of(type));
  }

  private Applied randomBytes() {
    Place.Named buffer = operations.placeReader().writable(array(first(1)));
    PlaceReader.requireWritableThrough(buffer);
    return unsized(List.of(buffer), buffer.type());
  }

  private Expr register(Expression argument) {
    if (!(argument instanceof Name name)) {
      throw context.refusal(
          Code.NOT_ASSIGNABLE, argument, OperationBuilder.nameOf(call) + " takes whole variables");
    }
    Place.Var place = operations.placeReader().variable(name);
    Variable variable = place.variable();
    boolean inRegisters =
        variable.storage() == Storage.REG || variable.storage() == Storage.REG_PTR;
    if (!inRegisters
        || variable.type() instanceof Type.Bool
        || variable.type() instanceof Type.Int) {
      String message =
          "%s takes words and pointers in registers, but `%s` is `%s %s`"
              .formatted(
                  OperationBuilder.nameOf(call), variable, variable.storage(), variable.type());
      throw context.refusal(Code.WRONG_STORAGE, name, message);
    }
    return place;
  }
}
