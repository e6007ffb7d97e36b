/* Limits on how far references and dashes may multiply a file. */
#include "io/svg/walker.h"

/* With all of them written out, the file may be this many bytes, and so many more for each of its own. */
enum { FREE_SIZE = 16 << 20, SIZE_PER_BYTE = 64, SIZE_OF_A_TAG = 16, SIZE_OF_A_COPY = 256 };

qn_status qn_svg_check_depth(const qn_svg_walker *w, const qn_xml_element *e, int32_t depth)
{
    if (depth <= QN_SVG_MAX_DEPTH)
        return QN_OK;
    qn_set_error(w->ctx, QN_ERROR_LIMIT, "elements are nested past the limit of %d, or one refers to itself",
                 QN_SVG_MAX_DEPTH);
    return qn_xml_place_error(w->xml, e, NULL);
}

static qn_status add_bytes(const qn_svg_walker *w, const qn_xml_element *e, double bytes, int64_t *total)
{
    if ((double)*total + bytes <= FREE_SIZE + SIZE_PER_BYTE * (double)qn_word_size(w->xml->file)) {
        *total += (int64_t)bytes;
        return QN_OK;
    }
    qn_set_error(w->ctx, QN_ERROR_LIMIT,
                 "<use>, markers, dashes, clip paths and masks pass the limit of %d times the file's size",
                 SIZE_PER_BYTE);
    return qn_xml_place_error(w->xml, e, NULL);
}

static qn_status measure(qn_svg_walker *w, const qn_xml_element *e, int32_t depth, int64_t *total)
{
    int64_t *known = &w->sizes[e - w->xml->elements];
    if (*known == 0) {
        QN_TRY(qn_svg_check_depth(w, e, depth));
        int64_t size = SIZE_OF_A_TAG + (int64_t)e->size;
        const qn_xml_element *target = QN_SVG_IS(e, "use") ? qn_svg_find(w, qn_svg_link_of(w, e)) : NULL;
        if (target)
            QN_TRY(measure(w, target, depth + 1, &size));
        const qn_xml_element *end = QN_SVG_IS(e, QN_SVG_PARENTS) ? qn_xml_after(w->xml, e) : e;
        for (const qn_xml_element *child = e + 1; child < end; child = qn_xml_after(w->xml, child))
            QN_TRY(measure(w, child, depth + 1, &size));
        *known = size;
    }
    return add_bytes(w, e, (double)*known, total);
}

qn_status qn_svg_count_copy(qn_svg_walker *w, const qn_xml_element *e, int32_t depth)
{
    w->size += SIZE_OF_A_COPY;
    return measure(w, e, depth, &w->size);
}

qn_status qn_svg_count_bytes(qn_svg_walker *w, const qn_xml_element *e, double bytes)
{
    return add_bytes(w, e, bytes, &w->size);
}
