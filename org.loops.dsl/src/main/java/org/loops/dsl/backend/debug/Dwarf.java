package org.loops.dsl.backend.debug;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Writes the scopes as one unit of DWARF 4, for ELF. The assembler adds the table of lines. */
final class Dwarf {
  private enum Form {
    STRING(0x08),
    ADDRESS(0x01),
    NUMBER(0x0f),
    FLAG(0x0c),
    DATA(0x06),
    REFERENCE(0x13),
    OFFSET(0x17);

    private final int code;

    Form(int code) {
      this.code = code;
    }
  }

  /** An attribute with its form. */
  private enum Field {
    NAME(0x03, Form.STRING),
    PRODUCER(0x25, Form.STRING),
    DIRECTORY(0x1b, Form.STRING),
    LANGUAGE(0x13, Form.NUMBER),
    LINES(0x10, Form.OFFSET),
    START(0x11, Form.ADDRESS),
    LENGTH(0x12, Form.DATA),
    RANGES(0x55, Form.OFFSET),
    FILE(0x3a, Form.NUMBER),
    LINE(0x3b, Form.NUMBER),
    CALL_FILE(0x58, Form.NUMBER),
    CALL_LINE(0x59, Form.NUMBER),
    EXTERNAL(0x3f, Form.FLAG),
    TYPE(0x49, Form.REFERENCE),
    LOCATIONS(0x02, Form.OFFSET),
    BYTES(0x0b, Form.NUMBER),
    ENCODING(0x3e, Form.NUMBER),
    COUNT(0x37, Form.NUMBER);

    private final int attribute;
    private final Form form;

    Field(int attribute, Form form) {
      this.attribute = attribute;
      this.form = form;
    }
  }

  /** The tags, of which each is one abbreviation. */
  private enum Entry {
    UNIT(
        0x11,
        true,
        Field.PRODUCER,
        Field.LANGUAGE,
        Field.NAME,
        Field.DIRECTORY,
        Field.LINES,
        Field.START,
        Field.LENGTH),
    FUNCTION(
        0x2e, true, Field.NAME, Field.FILE, Field.LINE, Field.EXTERNAL, Field.START, Field.LENGTH),
    INLINED(0x1d, true, Field.NAME, Field.CALL_FILE, Field.CALL_LINE, Field.RANGES),
    PARAMETER(0x05, false, Field.NAME, Field.TYPE, Field.LOCATIONS),
    VARIABLE(0x34, false, Field.NAME, Field.TYPE, Field.LOCATIONS),
    WORD(0x24, false, Field.NAME, Field.BYTES, Field.ENCODING),
    ARRAY(0x01, true, Field.TYPE),
    BOUNDS(0x21, false, Field.COUNT);

    private final int tag;
    private final boolean hasChildren;
    private final ImmutableList<Field> fields;

    Entry(int tag, boolean hasChildren, Field... fields) {
      this.tag = tag;
      this.hasChildren = hasChildren;
      this.fields = ImmutableList.copyOf(fields);
    }
  }

  /** A debugger reads expressions in this language, of which C's is the nearest. */
  private static final int C99 = 0x0c;

  private static final int SIGNED = 5;
  private static final int UNSIGNED = 7;

  private final DebugText out;
  private final DwarfExpressions expressions;
  private final int addressBytes;
  private final String address;
  private final Map<String, DebugScope> functions;
  private final String start;
  private final String unit;
  private final Map<Type, String> types = new LinkedHashMap<>();
  private final List<Runnable> locationLists = new ArrayList<>();
  private final List<Runnable> rangeLists = new ArrayList<>();

  /** Takes the functions by their symbols, in the order of their addresses. */
  Dwarf(DebugText out, Target target, Map<String, DebugScope> functions) {
    this.out = out;
    this.expressions = new DwarfExpressions(target::dwarfNumber, target.stackPointer());
    this.addressBytes = target.pointerBits() / 8;
    this.address = addressBytes == 8 ? ".quad\t" : ".long\t";
    this.functions = functions;
    this.start = functions.values().iterator().next().ranges.get(0).from();
    this.unit = out.newLabel();
  }

  void write(String file, String directory) {
    String abbreviations = out.newLabel();
    String lines = out.newLabel();
    String end = out.newLabel();
    section("info");
    out.label(unit);
    out.directive(".long\t%s-%s-4".formatted(end, unit));
    out.directive(".short\t4");
    out.directive(".long\t" + abbreviations);
    out.directive(".byte\t" + addressBytes);
    String last = Iterables.getLast(functions.values()).ranges.get(0).to();
    entry(Entry.UNIT, "loopc", C99, file, directory, lines, start, last + "-" + start);
    functions.forEach(this::function);
    List.copyOf(types.keySet()).forEach(this::type);
    endChildren();
    out.label(end);

    section("abbrev");
    out.label(abbreviations);
    for (Entry each : Entry.values()) {
      String fields =
          each.fields.stream()
              .map(field -> "0x%x, 0x%x, ".formatted(field.attribute, field.form.code))
              .collect(Collectors.joining());
      out.directive(
          ".byte\t%d, %d, %d, %s0, 0"
              .formatted(each.tag, each.tag, each.hasChildren ? 1 : 0, fields));
    }
    endChildren();
    section("loc");
    locationLists.forEach(Runnable::run);
    section("ranges");
    rangeLists.forEach(Runnable::run);
    section("line");
    out.label(lines);
  }

  private void function(String symbol, DebugScope scope) {
    Span name = scope.source.function.site().span();
    DebugScope.Range code = scope.ranges.get(0);
    int isExported = scope.source.function.isExported() ? 1 : 0;
    entry(
        Entry.FUNCTION,
        symbol,
        out.fileNumber(name),
        name.line(),
        isExported,
        code.from(),
        code.to() + "-" + code.from());
    children(scope);
  }

  private void inlined(Span call, DebugScope scope) {
    String ranges = list(rangeLists, () -> scope.ranges.forEach(this::range));
    entry(Entry.INLINED, scope.source.function.symbol(), out.fileNumber(call), call.line(), ranges);
    children(scope);
  }

  private void children(DebugScope scope) {
    Set<DebugScope.Name> seen = new HashSet<>();
    for (Variable variable : scope.source.variables()) {
      DebugScope.Name name = DebugScope.Name.of(variable);
      if (seen.add(name)) {
        String locations =
            list(
                locationLists,
                () -> scope.stays.get(name).forEach(stay -> stay(stay, name.type())));
        boolean isParameter = scope.source.function.parameters().contains(variable);
        entry(
            isParameter ? Entry.PARAMETER : Entry.VARIABLE,
            name.name(),
            reference(name.type()),
            locations);
      }
    }
    scope.inlined.forEach(this::inlined);
    endChildren();
  }

  /** Gives the label of a list, which is written later. */
  private String list(List<Runnable> section, Runnable items) {
    String label = out.newLabel();
    section.add(
        () -> {
          out.label(label);
          items.run();
          out.directive(address + "0, 0");
        });
    return label;
  }

  private void range(DebugScope.Range range) {
    out.directive(address + "%s-%s, %s-%s".formatted(range.from(), start, range.to(), start));
  }

  private void stay(DebugScope.Stay stay, Type type) {
    List<Integer> bytes = expressions.of(stay.location(), type);
    // Only a register array of thousands of cells has more than two bytes can count.
    if (bytes.size() < 1 << Short.SIZE) {
      range(stay.range());
      out.directive(".short\t" + bytes.size());
      out.directive(".byte\t" + Joiner.on(", ").join(bytes));
    }
  }

  private String reference(Type type) {
    if (type instanceof Type.Array array) {
      reference(array.element());
    }
    return types.computeIfAbsent(type, any -> out.newLabel()) + "-" + unit;
  }

  /** A bool or an {@code int} has no location, so its size is of no matter. */
  private void type(Type type) {
    out.label(types.get(type));
    if (type instanceof Type.Array array) {
      entry(Entry.ARRAY, reference(array.element()));
      entry(Entry.BOUNDS, array.length());
      endChildren();
    } else {
      entry(
          Entry.WORD,
          type,
          type instanceof Type.Word word ? word.bytes() : 1,
          Type.isSigned(type) ? SIGNED : UNSIGNED);
    }
  }

  private void entry(Entry entry, Object... values) {
    out.directive(".byte\t" + entry.tag);
    for (int index = 0; index < values.length; index++) {
      Object value = values[index];
      switch (entry.fields.get(index).form) {
        case STRING -> out.string(value.toString());
        case ADDRESS -> out.directive(address + value);
        case NUMBER -> out.directive(".uleb128\t" + value);
        case FLAG -> out.directive(".byte\t" + value);
        case DATA, REFERENCE, OFFSET -> out.directive(".long\t" + value);
      }
    }
  }

  private void endChildren() {
    out.directive(".byte\t0");
  }

  private void section(String name) {
    out.directive(".section\t.debug_%s,\"\",%%progbits".formatted(name));
  }
}
