#include "tess/job.h"

qn_status qn_shape_polygons(qn_tess_job *job)
{
    job->polygons = (qn_polygons){
        .corners = job->triangles.corners, .owners = job->triangles.owners, .count = job->triangles.count};
    return QN_OK;
}
