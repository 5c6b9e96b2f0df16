package flyloft.api;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field of a record that an endpoint takes or gives. Its name is in snake case. */
public record Slot(String name, Type type, boolean optional, String doc, boolean secret) {
  public static List<Slot> of(Class<?> record) {
    return Arrays.stream(record.getRecordComponents()).map(Slot::of).toList();
  }

  private static Slot of(RecordComponent component) {
    Doc doc = component.getAnnotation(Doc.class);
    return new Slot(
        new SnakeCaseStrategy().translate(component.getName()),
        component.getGenericType(),
        component.getAnnotatedType().isAnnotationPresent(Nullable.class),
        doc == null ? "" : doc.value(),
        doc != null && doc.secret());
  }

  public boolean isList() {
    return Binder.raw(type) == List.class;
  }

  public boolean isFlag() {
    return type == boolean.class || type == Boolean.class;
  }
}
