import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintStream;
import org.apache.uima.UIMAFramework;
import org.apache.uima.cas.CAS;
import org.apache.uima.cas.impl.XmiCasDeserializer;
import org.apache.uima.cas.impl.XmiCasSerializer;
import org.apache.uima.cas.text.AnnotationFS;
import org.apache.uima.util.CasCreationUtils;
import org.apache.uima.util.TypeSystemUtil;
import org.apache.uima.util.XMLInputSource;

/** Loads each XMI file of one folder strictly, prints its EDUs, and writes it to another. */
public class RoundTrip {
    public static void main(String[] arguments) throws Exception {
        var out = new PrintStream(System.out, true, "UTF-8");
        var types = UIMAFramework.getXMLParser().parseTypeSystemDescription(
                new XMLInputSource(new File(arguments[0], "TypeSystem.xml")));
        CAS cas = CasCreationUtils.createCas(types, null, null);
        for (File file : new File(arguments[0]).listFiles((folder, name) -> name.endsWith(".xmi"))) {
            cas.reset();
            try (var input = new FileInputStream(file)) {
                XmiCasDeserializer.deserialize(input, cas, false);
            }
            var edus = cas.getAnnotationIndex(cas.getTypeSystem().getType("discas.type.EDU"));
            for (AnnotationFS edu : edus) {
                out.println(file.getName() + "\t" + edu.getCoveredText());
            }
            try (var output = new FileOutputStream(new File(arguments[1], file.getName()))) {
                XmiCasSerializer.serialize(cas, output);
            }
        }
        try (var output = new FileOutputStream(new File(arguments[1], "TypeSystem.xml"))) {
            TypeSystemUtil.typeSystem2TypeSystemDescription(cas.getTypeSystem()).toXML(output);
        }
    }
}
